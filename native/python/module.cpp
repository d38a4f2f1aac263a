// lowdim._core: the engine's conversation as dictionaries, and the operator on NumPy arrays.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <mutex>
#include <utility>

#include "protocol/engine.h"
#include "protocol/task.h"
#include "system/memory.h"
#include "system/photos.h"
#include "views/layout.h"
#include "views/model_pictures.h"

namespace lowdim::python {
namespace {

namespace nb = nanobind;
using Floats = nb::ndarray<const float, nb::c_contig, nb::device::cpu>;
using NewFloats = nb::ndarray<nb::numpy, float, nb::ndim<1>>;

std::span<const float> view(const Floats& array) { return {array.data(), array.size()}; }
ByteView view(const nb::bytes& bytes) {
  return {static_cast<const std::uint8_t*>(bytes.data()), bytes.size()};
}

nb::bytes to_python(ByteView bytes) { return nb::bytes(bytes.data(), bytes.size()); }

// NumPy takes the vector over.
NewFloats to_python(std::vector<float> values) {
  auto* kept = new std::vector<float>(std::move(values));
  const nb::capsule owner(
      kept, [](void* vector) noexcept { delete static_cast<std::vector<float>*>(vector); });
  return {kept->data(), {kept->size()}, owner};
}

// Names of files need not be UTF-8, and go both ways as Python's own do.
nb::object to_python(const std::string& text) {
  return nb::steal(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "surrogateescape"));
}

nb::object from_json(const Json& json) {
  if (json.is_boolean()) return nb::bool_(json.get<bool>());
  if (json.is_number_integer()) return nb::int_(json.get<std::int64_t>());
  if (json.is_number()) return nb::float_(json.get<double>());
  if (json.is_string()) return to_python(json.get_ref<const std::string&>());
  if (json.is_binary()) {
    const bool floats = json.get_binary().subtype() == protocol::kFloatSubtype;
    return floats ? nb::cast(to_python(protocol::unpack_floats(json)))
                  : nb::object(to_python(ByteView(json.get_binary())));
  }
  if (json.is_null()) return nb::none();
  if (json.is_array()) {
    nb::list list;
    for (const Json& item : json) list.append(from_json(item));
    return list;
  }
  nb::dict dictionary;
  for (const auto& [key, value] : json.items()) dictionary[key.c_str()] = from_json(value);
  return dictionary;
}

// The package gives only these kinds of value.
Json to_json(nb::handle value) {
  if (value.is_none()) return nullptr;
  if (nb::isinstance<nb::bool_>(value)) return nb::cast<bool>(value);
  if (nb::isinstance<nb::int_>(value)) return nb::cast<std::int64_t>(value);
  if (nb::isinstance<nb::float_>(value)) return nb::cast<double>(value);
  if (nb::isinstance<nb::str>(value)) {
    return as_text(view(nb::cast<nb::bytes>(value.attr("encode")("utf-8", "surrogateescape"))));
  }
  if (nb::isinstance<nb::bytes>(value)) {
    return Json::binary(Bytes(std::from_range, view(nb::borrow<nb::bytes>(value))));
  }
  Json json = nb::isinstance<nb::list>(value) ? Json::array() : Json::object();
  if (json.is_array()) {
    for (const nb::handle item : value) json.push_back(to_json(item));
  } else if (nb::isinstance<nb::dict>(value)) {
    for (const auto [key, item] : nb::borrow<nb::dict>(value)) {
      json[nb::cast<std::string>(key)] = to_json(item);
    }
  } else {
    return protocol::pack_floats(view(nb::cast<Floats>(value)));
  }
  return json;
}

template <class Work>
auto without_the_lock(const Work& work) {
  const nb::gil_scoped_release release;
  return work();
}

nb::object answer(protocol::Engine& engine, nb::handle request) {
  const Json json = to_json(request);
  return from_json(without_the_lock([&] { return engine.answer(json); }));
}

nb::bytes draw(const nb::bytes& model) {
  const File file(view(model));
  return to_python(without_the_lock([&] {
    const bool is_map = summarize(file).kind == FileSummary::Kind::kMap;
    return write_image(sheet(is_map ? draw_map({}, read_map(file)) : draw_bank(read_bank(file))));
  }));
}

// It may be called from several threads, which then take turns.
class Operator {
 public:
  Operator(int width, int height, int channels, nb::handle options, int threads) {
    const protocol::Order order =
        protocol::Engine(1, memory_limit()).order_of({{"options", to_json(options)}});
    map_.emplace(Size{width, height}, channels, protocol::parse<MapOptions>(order.options),
                 Machine({.threads = threads, .memory_limit = memory_limit()}));
  }

  std::vector<std::pair<std::string, std::vector<std::int64_t>>> arrays() const {
    std::vector<std::pair<std::string, std::vector<std::int64_t>>> list;
    for (const auto& [name, shape] : map_->arrays()) list.emplace_back(name, shape);
    return list;
  }

  NewFloats apply(const Floats& pixels) {
    return in_turn([&] { return map_->apply(view(pixels)); });
  }

  NewFloats vector_jacobian_product(const Floats& pixels, const Floats& cotangent) {
    return in_turn([&] { return map_->vector_jacobian_product(view(pixels), view(cotangent)); });
  }

 private:
  template <class Work>
  NewFloats in_turn(const Work& work) {
    return to_python(without_the_lock([&] {
      const std::scoped_lock lock(mutex_);
      return work();
    }));
  }

  std::optional<MapOperator> map_;
  std::mutex mutex_;
};

void raise_as_reply(const std::exception_ptr& exception, void* /*payload*/) {
  try {
    std::rethrow_exception(exception);
  } catch (const Error&) {
    const nb::object error = nb::module_::import_("lowdim._engine")
                                 .attr("error_of")(from_json(protocol::error_reply("snake")));
    PyErr_SetObject(error.type().ptr(), error.ptr());
  }
}

}  // namespace
}  // namespace lowdim::python

NB_MODULE(_core, module) {  // NOLINT: the macro is nanobind's.
  using namespace lowdim;
  using namespace lowdim::python;
  nb::set_leak_warnings(false);  // A forked child keeps its parent's operators on purpose.
  nb::register_exception_translator(raise_as_reply);
  module.attr("version") = std::string(version());
  module.def("draw", draw);
  module.def("photos", [] {
    const nb::dict photos;
    for (const File& photo : builtin_photos()) {
      photos[photo.name().substr(0, photo.name().find('.')).c_str()] = to_python(photo.bytes());
    }
    return photos;
  });
  nb::class_<protocol::Engine>(module, "Engine")
      .def("__init__", [](protocol::Engine* engine,
                          int threads) { new (engine) protocol::Engine(threads, memory_limit()); })
      .def("answer", answer);
  nb::class_<Operator>(module, "Operator")
      .def(nb::init<int, int, int, nb::handle, int>())
      .def("arrays", &Operator::arrays)
      .def("apply", &Operator::apply)
      .def("vector_jacobian_product", &Operator::vector_jacobian_product);
}
