#include <CLI/CLI.hpp>
#include <algorithm>
#include <charconv>
#include <cstdio>
#include <ranges>
#include <set>

#include "cli/command.h"
#include "system/memory.h"

namespace lowdim::cli {
namespace {

using protocol::TaskKind;
using Takes = TaskKind::Takes;
using Makes = TaskKind::Makes;
using enum Field::Kind;

std::vector<std::string> split(std::string_view text, char separator) {
  return std::views::split(text, separator) | std::ranges::to<std::vector<std::string>>();
}

// From such as "0-199" or "1,5,10-12".
std::vector<int> parse_seeds(const std::string& text) {
  constexpr std::size_t kMostSeeds = 1'000'000;
  const auto seed = [&](const std::string& digits) {
    int value = -1;
    const char* const end = digits.data() + digits.size();
    return std::from_chars(digits.data(), end, value).ptr == end ? value : -1;
  };
  std::set<int> seeds;
  for (const std::string& range : split(text.empty() ? "," : text, ',')) {
    const std::vector ends = split(range.empty() ? "-" : range, '-');
    const int first = seed(ends.front());
    const int last = seed(ends.back());
    if (ends.size() > 2 || first < 0 || last < first) {
      throw UsageError("seeds", "'{}' are not of the form 0-199 or 1,5,9", text);
    }
    if (seeds.size() + (last - first) >= kMostSeeds) {
      throw UsageError("seeds", "'{}' are more than a million", text);
    }
    for (int count = 0; count <= last - first; ++count) seeds.insert(first + count);
  }
  return {seeds.begin(), seeds.end()};
}

// The values of a list, each spelled in one way, or nothing if the text is not one.
std::vector<std::string> list_in(const Field& field, const std::string& text) {
  if (!text.contains(',') || field.about.group == Field::Group::kOutput) return {};
  std::vector values = split(text, ',');
  if (field.kind == kBank && std::ranges::all_of(values, protocol::names_builtin_bank))
    return values;
  if (field.kind != kInteger && field.kind != kNumber && field.kind != kChoice) return {};
  for (std::string& value : values) value = to_text(field, protocol::parse(field, value));
  return values;
}

void store(const Field& field, const std::string& text, Invocation& call) {
  const std::string name(field.about.name);
  if (field.about.group == Field::Group::kMachine) {
    return protocol::assign(call.machine.fields(), {{name, text}});
  }
  std::erase_if(call.options, [&](const auto& option) { return option.first == name; });
  std::erase_if(call.sweeps, [&](const Sweep& sweep) { return sweep.option == name; });
  const bool sweeps = call.kind && call.kind->takes != Takes::kImages && name != "seed";
  if (std::vector values = sweeps ? list_in(field, text) : std::vector<std::string>();
      !values.empty()) {
    call.sweeps.push_back({name, std::move(values)});
  } else if (name == "format") {
    call.format = static_cast<ImageFormat>(std::get<double>(protocol::parse(field, text)));
  } else if (field.is_source() && text.empty()) {
    throw UsageError(name, "'' is not a name");
  } else {
    if (!field.is_source()) protocol::parse(field, text);
    call.options.emplace_back(name, text);
  }
}

std::string placeholder(const Field& field) {
  constexpr std::string_view kByKind[] = {"",    "N",   "X",       "",      "TEXT",
                                          "X,Y", "WxH", "WxH+X+Y", "IMAGE", "BANK"};
  std::string text(kByKind[static_cast<int>(field.kind)]);
  for (const std::string_view choice : field.about.choices) {
    text += formatted("{}{}", text.empty() ? "" : "|", choice);
  }
  return text;
}

void add_option(CLI::App& parser, const Field& field, Invocation& call) {
  const auto take = [&field, &call](const std::string& text) { store(field, text, call); };
  const std::string name = protocol::with_hyphens(field.about.name);
  const std::string usual = to_text(field, field.get());
  const std::string help =
      formatted("{} [{}]", field.about.help, usual.empty() ? field.about.when_absent : usual);
  if (field.kind != kSwitch) {
    parser.add_option_function<std::string>("--" + name, take, help)
        ->type_name(placeholder(field))
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
    return;
  }
  // Both are taken, and the help lists the one that changes something.
  const bool on = usual == "true";
  CLI::Option* yes = parser.add_flag_callback("--" + name, [take] { take("true"); }, help);
  CLI::Option* no = parser.add_flag_callback(
      "--no-" + name, [take] { take("false"); }, formatted("Turn off: {}", field.about.help));
  (on ? yes : no)->group("");
}

CLI::Option* add_path(CLI::App& parser, const std::string& name, Path& path, const char* what,
                      std::string_view help) {
  const auto take = [&path, name](const std::string& text) {
    if (text.empty()) throw UsageError("", "{} '' is not a name", name);
    path = text;
  };
  return parser.add_option_function<std::string>(name, take, std::string(help))->type_name(what);
}

struct Command {
  std::string_view name;
  std::string_view help;
  Json (*run)(const Invocation&, const Machine&);
  std::string_view output_help;
  const TaskKind* kind = nullptr;
};

CLI::App& add_command(CLI::App& program, const Command& command, const Fields& options,
                      Invocation& call) {
  CLI::App& parser = *program.add_subcommand(std::string(command.name), std::string(command.help));
  parser.preparse_callback([command, &call](std::size_t /*arguments*/) {
    call.run = command.run;
    call.kind = command.kind;
  });
  add_path(parser, "-o,--output", call.output, "PATH", command.output_help)->required();
  for (const Field& field : options) add_option(parser, field, call);
  for (const Field& field : protocol::defaults_of<MachineOptions>())
    add_option(parser, field, call);
  parser.add_flag("--json", call.json, "Print the report as one JSON object");
  return parser;
}

void add_task(CLI::App& program, const TaskKind& kind, Invocation& call) {
  constexpr std::string_view kInputs[] = {
      "An image; or many, or folders of them",
      "Images, or folders of them; the built-in photographs if there are none",
      "A map; or many, or folders of them",
      "A map, or an image to take it from; or many, or folders of them",
      "A JPEG file; or many, or folders of them"};
  constexpr std::string_view kOutputs[] = {"The image; or a folder for many", "The bank, a .npz",
                                           "The map, a .npz; or a folder for many"};
  CLI::App& parser = add_command(
      program, {kind.command, kind.help, run_task, kOutputs[static_cast<int>(kind.makes)], &kind},
      kind.options(), call);
  if (kind.name != kind.command) parser.alias(std::string(kind.name));
  const bool each = kind.takes != Takes::kImages;
  parser.add_option("input")
      ->description(std::string(kInputs[static_cast<int>(kind.takes)]))
      ->expected(each ? 1 : 0, -1)
      ->allow_extra_args()
      ->each([&call](const std::string& name) { call.inputs.emplace_back(name); })
      ->required(each);
  if (each && protocol::find_field(kind.options(), "seed")) {
    parser
        .add_option_function<std::string>(
            "--seeds", [&call](const std::string& text) { call.seeds = parse_seeds(text); },
            "Make a result for each seed, such as 0-199 or 1,5,9")
        ->type_name("LIST")
        ->excludes("--seed");
  }
  if (kind.takes == Takes::kImageOrMap) {
    add_path(parser, "--unmatched", call.unmatched, "FILE",
             "Draw where the map is still unmatched, as a .png");
  }
  if (!kind.resumable) return;
  add_path(parser, "--frames", call.frames, "DIR", "Save pictures of the progress here");
  add_path(parser, "--checkpoint", call.checkpoint, "FILE",
           "Save the run's state each minute and when it stops");
  add_path(parser, "--resume", call.resume, "FILE", "Continue the run of this checkpoint");
}

}  // namespace

std::optional<Invocation> parse_arguments(int count, char** arguments) {
  Invocation call;
  call.machine.memory_limit = memory_limit();
  CLI::App program("Learn small filter banks, and synthesize images from their covariance maps.",
                   "lowdim");
  program.set_version_flag("--version", formatted("lowdim {}", version()));
  program.add_flag_callback(
      "--describe",
      [] {
        std::puts(protocol::describe_tasks().c_str());
        throw CLI::Success();
      },
      "Print every task's options and report as JSON");
  program.require_subcommand(0, 1);
  program.footer("Start with: lowdim demo -o demo.png");
  program.get_formatter()->column_width(36);

  const Fields none;
  add_command(program,
              {"demo", "Learn a bank, synthesize a sample photograph, and draw both", run_demo,
               "The picture, a .png"},
              protocol::defaults_of<DemoOptions>(), call);
  for (const TaskKind& kind : protocol::task_kinds()) add_task(program, kind, call);
  add_command(program, {"show", "Draw a bank or a map", run_show, "The picture, a .png"}, none,
              call)
      .add_option_function<std::string>(
          "input", [&call](const std::string& name) { call.inputs.emplace_back(name); },
          "A bank, a built-in bank's size, or a map")
      ->required();
  add_command(program,
              {"figures", "Compute the paper's eight figures afresh", run_figures,
               "A folder, for figure1.png to figure8.png, their plots as .csv, and numbers.md"},
              protocol::defaults_of<FiguresOptions>(), call);
  try {
    program.parse(count, arguments);
  } catch (const CLI::Success& request) {
    program.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    const std::vector commands = program.get_subcommands();
    throw UsageError("", "{}; see 'lowdim {}--help'", error.what(),
                     commands.empty() ? "" : commands[0]->get_name() + " ");
  }
  if (!call.run) throw UsageError("", "no command was given; see 'lowdim --help'");
  return call;
}

}  // namespace lowdim::cli
