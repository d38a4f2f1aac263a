#include "protocol/engine.h"

#include <algorithm>
#include <cmath>
#include <new>
#include <utility>

#include "jobs/inputs.h"
#include "protocol/pages/page.h"

namespace lowdim::protocol {
namespace {

struct PageKind {
  std::string_view name;
  std::unique_ptr<Page> (*start)(const Order&, const PageOptions&);
};

constexpr PageKind kPages[] = {{"explore", exploration_page},  {"train", training_page},
                               {"synthesize", synthesis_page}, {"foveate", foveation_page},
                               {"denoise", denoising_page},    {"compress", compression_page},
                               {"restore", restoration_page},  {"texture", texture_page}};

// A picture that follows a slider needs only to be near its map.
constexpr char kFollowingSteps[] = "60";
constexpr char kFollowingTolerance[] = "0.02";

std::string in_braces(std::string_view option) { return "{" + with_hyphens(option) + "}"; }

std::string text_of(const Json& value) {
  return value.is_string() ? value.get<std::string>() : to_text(value);
}

Json pack(const FilterBank& bank) {
  return {{"count", bank.count},
          {"size", bank.size},
          {"logIntensity", bank.log_intensity},
          {"filters", pack_floats(bank.taps)},
          {"file", Json::binary(write_bank(bank))}};
}

Json pack(const Map& map) {
  Json json = {{"rows", map.report().rows},
               {"columns", map.report().columns},
               {"responses", map.report().responses},
               {"values", pack_floats(map.values())},
               {"arrays", Json::object()},
               {"file", Json::binary(write_map(map))}};
  const std::vector arrays = map.arrays();
  for (std::size_t i = 0; i < arrays.size(); ++i) {
    json["shapes"][arrays[i].name] = arrays[i].shape;
    if (i > 0) json["arrays"][arrays[i].name] = pack_floats(map.values(i));
  }
  return json;
}

Json pack(const Image& image) { return pack_image(image); }

FilterBank unpack_bank(const Json& json, std::optional<File> file) {
  FilterBank bank = file ? read_bank(*file) : FilterBank();
  bank.count = whole_number(json, "bank", "count");
  bank.size = whole_number(json, "bank", "size");
  bank.taps = unpack_floats(json["filters"]);
  return bank;
}

Map with_changes(Map map, const Json& json) {
  const std::vector arrays = map.arrays();
  for (std::size_t i = 0; i < arrays.size(); ++i) {
    const Json::json_pointer place(i == 0 ? "/values" : "/arrays/" + arrays[i].name);
    if (!json.contains(place)) continue;
    const std::vector values = unpack_floats(json[place]);
    if (values != map.values(i)) map = map.with_values(values, i);
  }
  return map;
}

}  // namespace

Json error_reply(std::string_view spelling) {
  constexpr std::string_view kCodes[] = {"bad input", "bad option", "too large", "cannot write"};
  const Error::Spelling spell = spelling == "camel"    ? in_camel_case
                                : spelling == "snake"  ? with_underscores
                                : spelling == "braces" ? in_braces
                                                       : with_hyphens;
  const auto reply = [&](const Error& error) -> Json {
    return {{"error", error.message(spell)},
            {"code", kCodes[std::to_underlying(error.code())]},
            {"option", (spell == in_braces ? with_hyphens : spell)(error.option())},
            {"concerns", error.file()}};
  };
  try {
    throw;
  } catch (const Error& error) {
    return reply(error);
  } catch (const std::bad_alloc&) {
    return reply(
        Error("out of memory").with_code(Error::Code::kTooLarge).with_remedies({"max_size"}));
  } catch (const Json::exception&) {
    return reply(Error("a part of the input is missing, or of the wrong type"));
  } catch (const std::exception& error) {
    return reply(Error("{}", error.what()));
  }
}

Engine::Engine(int threads, double memory_limit)
    : machine_options_{.threads = threads, .memory_limit = memory_limit} {}

Engine::~Engine() = default;

Json Engine::answer(const Json& request) {
  try {
    return dispatch(request);
  } catch (...) {
    return error_reply(request.value("spelling", ""));
  }
}

Json Engine::dispatch(const Json& request) {
  const std::string verb = request.value("do", "");
  if (verb == "open") return open(request);
  if (verb == "load") return load(request);
  if (verb == "start") return start(request);
  if (verb == "advance") return advance(request);
  if (verb == "save") return page().save(request.value("what", ""));
  if (verb == "finish") return finish(request);
  if (verb == "close") {
    for (const Json& name : request.at("names")) files_.erase(text_of(name));
    return Json::object();
  }
  if (verb == "probe") return {{"snapshot", probe(request)}};
  throw UsageError("", "the engine has no request '{}'", verb);
}

File Engine::file_of(const Json& input) const {
  const std::string name = input.value("name", "");
  if (input.contains("file")) return {Bytes(input["file"].get_binary()), name};
  const auto found = files_.find(name);
  if (found == files_.end()) throw Error("no file '{}' is open", name);
  return found->second;
}

Order Engine::order_of(const Json& request) const {
  Order order{machine_, {}, {}};
  const Json none = Json::object();
  const auto part = [&](const char* name) -> const Json& {
    return request.contains(name) ? request[name] : none;
  };
  for (const auto& [name, value] : part("options").items()) {
    Argument argument;
    if (value.is_null()) continue;
    if (value.contains("data")) {
      argument = unpack_image(value);
    } else if (value.contains("filters")) {
      argument =
          unpack_bank(value, value.contains("file") ? std::optional(file_of(value)) : std::nullopt);
    } else if (value.contains("name") || value.contains("file")) {
      argument = file_of(value);
    } else {
      argument = text_of(value);
    }
    if (!find_field(defaults_of<MachineOptions>(), name)) {
      order.options.emplace_back(name, std::move(argument));
      continue;
    }
    // The engine's threads were started with it, so their count is only checked.
    MachineOptions wanted = machine_options_;
    wanted.simd = parse<MachineOptions>({{name, argument}}).simd;
    if (wanted.simd != "best" && wanted.simd != machine_.simd()) order.machine = Machine(wanted);
  }
  for (const Json& input : part("inputs")) {
    if (input.contains("data")) {
      order.inputs.emplace_back(unpack_image(input));
    } else if (input.contains("values")) {
      order.inputs.emplace_back(with_changes(read_map(file_of(input), machine_), input));
    } else {
      order.inputs.emplace_back(file_of(input));
    }
  }
  return order;
}

// The file is read whole now, so that a damaged one is refused as it arrives.
Json Engine::open(const Json& request) {
  constexpr std::string_view kKinds[] = {"image", "bank", "map"};
  const File file = file_of(request);
  const FileSummary summary = summarize(file);
  const FileSummary::Kind kind = summary.kind;
  Notices notices;
  if (kind == FileSummary::Kind::kImage) {
    open_picture(file, parse<ReadOptions>(order_of(request).options), machine_, notices);
  } else if (kind == FileSummary::Kind::kMap) {
    read_map(file, machine_);
  } else {
    read_bank(file);
  }
  files_.insert_or_assign(file.name(), file);
  return {{"kind", kKinds[std::to_underlying(kind)]},
          {"jpeg", as_text(file.bytes()).starts_with("\xff\xd8\xff")},
          {"fitsPng", summary.depth <= Depth::k16 && summary.pictures == 1},
          {"width", summary.size.width},
          {"height", summary.size.height},
          {"notices", notices}};
}

Json Engine::load(const Json& request) const {
  const Order order = order_of(request);
  if (!order.inputs.empty()) return pack(order.map());
  return pack(read_bank(parse<MapOptions>(order.options).bank.value()));
}

Json Engine::start(const Json& request) {
  const std::string use = request.value("use", "");
  std::optional<Image> last = page_ && use == "follow" ? page_->picture() : std::nullopt;
  page_ = nullptr;
  task_.reset();
  const std::string name = request.value("task", "");
  Order order = order_of(request);
  if (!request.contains("view")) {
    task_ = start_task(find_task(name), order);
    return progress();
  }
  const auto* kind = std::ranges::find(kPages, name, &PageKind::name);
  if (kind == std::end(kPages)) throw UsageError("", "the engine has no page '{}'", name);
  auto view = parse<PageOptions>(order_of({{"options", request["view"]}}).options);
  if (last) {
    order.options.emplace_back("start", *std::move(last));
    order.options.emplace_back("steps", kFollowingSteps);
    order.options.emplace_back("tolerance", kFollowingTolerance);
    view.control = false;
  }
  std::unique_ptr started =
      use == "file" ? file_page(find_task(name), order) : kind->start(order, view);
  page_ = started.get();
  task_ = std::move(started);
  return progress();
}

Json Engine::advance(const Json& request) {
  const Stopwatch stopwatch;
  if (request.contains("frame")) {
    const File frame = file_of(request["frame"]);
    page().follow_frame(frame);
    files_.insert_or_assign(frame.name(), frame);
  }
  const int steps = request.at("steps");
  const double seconds = request.value("seconds", HUGE_VAL);
  Job* job = task().job();
  for (int taken = 0; job && taken < steps && job->step(); ++taken) {
    if (page_) page_->follow_step();
    if (stopwatch.seconds() >= seconds) break;
  }
  const double worked = stopwatch.seconds();
  Json reply = progress(request.value("quiet", false));
  reply["worked"] = worked;
  if (request.contains("place")) reply["snapshot"].update(probe(request["place"]));
  return reply;
}

Json Engine::probe(const Json& place) {
  Snapshot snapshot;
  page().probe(place.at("x"), place.at("y"), snapshot);
  return pack_snapshot(snapshot);
}

Json Engine::finish(const Json& request) {
  constexpr const char* kProducts[] = {"image", "bank", "map"};
  Result result = task().result();
  page_ = nullptr;
  task_.reset();
  Json reply = {{"report", std::move(result.report)}, {"notices", result.notices}};
  if (request.contains("encode")) {
    const ImageFormat format = format_of("." + text_of(request["encode"]));
    reply["file"] = Json::binary(encode(std::move(result), format));
    return reply;
  }
  Json& product = reply[kProducts[result.product.index()]];
  product = std::visit([](const auto& made) { return pack(made); }, result.product);
  product["notices"] = result.notices;
  return reply;
}

Json Engine::progress(bool quiet) {
  const Job* job = task().job();
  JobReport report = job ? job->progress() : JobReport();
  Json reply = to_json(report.fields());
  reply["most_steps"] = report.most_steps;
  reply["done"] = !job || job->done();
  reply["threads"] = machine_.threads();
  if (page_ && (!quiet || reply["done"] == true))
    reply["snapshot"] = pack_snapshot(page_->snapshot());
  return reply;
}

Task& Engine::task() {
  if (!task_) throw Error("no task was started");
  return *task_;
}

Page& Engine::page() {
  if (!page_) throw Error("no page was started");
  return *page_;
}

}  // namespace lowdim::protocol
