#pragma once

#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

#include "lowdim/bank.h"
#include "lowdim/image.h"

namespace lowdim {

// One member of a job's options or report, with its name, range and help. Each is declared once, in
// its struct's fields(). The checks, the records, and every front end's flags, sliders and types
// are made from that.
class Field {
 public:
  enum class Kind {
    kSwitch,
    kInteger,
    kNumber,
    kChoice,
    kText,
    kPoint,
    kSize,
    kRectangle,
    kImage,
    kBank
  };
  enum class Group { kJob, kReading, kMap, kEdit, kOutput, kMachine };

  // A switch, an integer and the index of a choice are numbers. An absent value is the first.
  using Value = std::variant<std::monostate, double, std::string, Point, Size, Rectangle>;

  struct About {
    std::string_view name;
    std::string_view help;
    std::string_view when_absent{};  // what an optional one then means
    double least = 0;
    double greatest = 0;
    std::span<const std::string_view> choices{};
    Group group = Group::kJob;
  };

  template <class Held>
  Field(Held& member, const About& description) : about(description), member_(&member) {
    bind<Held, Held>();
  }

  template <class Held>
  Field(std::optional<Held>& member, const About& description)
      : about(description), is_optional(true), member_(&member) {
    bind<std::optional<Held>, Held>();
  }

  // For all kinds but the next two.
  Value get() const { return get_(member_); }
  void set(const Value& value) const { set_(member_, value); }

  std::optional<ImageSource>& image() const {
    return *static_cast<std::optional<ImageSource>*>(member_);
  }
  std::optional<BankSource>& bank() const {
    return *static_cast<std::optional<BankSource>*>(member_);
  }
  bool is_source() const { return kind == Kind::kImage || kind == Kind::kBank; }

  About about;
  Kind kind = Kind::kText;
  bool is_optional = false;

 private:
  template <class Member, class Held>
  void bind() {
    using std::is_same_v;
    kind = is_same_v<Held, bool>          ? Kind::kSwitch
           : std::is_integral_v<Held>     ? Kind::kInteger
           : is_same_v<Held, double>      ? Kind::kNumber
           : std::is_enum_v<Held>         ? Kind::kChoice
           : is_same_v<Held, Point>       ? Kind::kPoint
           : is_same_v<Held, Size>        ? Kind::kSize
           : is_same_v<Held, Rectangle>   ? Kind::kRectangle
           : is_same_v<Held, ImageSource> ? Kind::kImage
           : is_same_v<Held, BankSource>  ? Kind::kBank
                                          : Kind::kText;
    if constexpr (!is_same_v<Held, ImageSource> && !is_same_v<Held, BankSource>) {
      using Stored = std::conditional_t<std::is_class_v<Held>, Held, double>;
      get_ = [](const void* member) {
        const std::optional<Held> held = *static_cast<const Member*>(member);
        return held ? Value(static_cast<Stored>(*held)) : Value();
      };
      set_ = [](void* member, const Value& value) {
        const auto* stored = std::get_if<Stored>(&value);
        *static_cast<Member*>(member) = stored ? Member(static_cast<Held>(*stored)) : Member();
      };
    }
  }

  void* member_;
  Value (*get_)(const void*) = [](const void*) { return Value(); };
  void (*set_)(void*, const Value&) = nullptr;
};

// They point into the struct that gave them, and must not outlive it.
class Fields : public std::vector<Field> {
 public:
  Fields(std::initializer_list<Field> fields = {});
  Fields(Field::Group group, std::initializer_list<Field> fields);

  Fields operator+(const Fields& more) const;

  // Refuses a value outside its field's range.
  void check() const;
};

}  // namespace lowdim
