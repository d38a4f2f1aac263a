#include <format>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "cli/batch.h"
#include "cli/command.h"
#include "io/text.h"
#include "lowdim/version.h"

namespace lowdim::cli {
namespace {

std::string placeholder(const Option& option) {
  if (option.kind == Option::Kind::kChoice) return joined(option.choices, "|");
  if (option.kind == Option::Kind::kText) return "TEXT";
  return option.kind == Option::Kind::kInteger ? "N" : "X";
}

void add_option(CLI::App& parser, const Option& option, Invocation& call) {
  const auto store = [&option, &call](const OptionValue& value) {
    option.set(call.options, value);
    call.given.push_back(&option);
  };
  const std::string usual = option.text(Options());
  const std::string help =
      std::format("{} [{}]", option.help, usual.empty() ? option.when_absent : usual);
  if (option.kind == Option::Kind::kSwitch) {
    // Both are taken, and the help lists the one that changes something.
    const bool on = option.get(Options()) == OptionValue(true);
    const std::string name(option.name);
    parser.add_flag_callback(
              "--" + name, [store] { store(true); }, std::string(option.help))
        ->group(on ? "" : "Options");
    parser
        .add_flag_callback(
            "--no-" + name, [store] { store(false); }, std::format("Turn off: {}", option.help))
        ->group(on ? "Options" : "");
  } else {
    parser.add_option_function<std::string>(std::format("--{}", option.name), store, help)
        ->type_name(placeholder(option))
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
  }
}

struct FileOption {
  const char* name;
  Path Invocation::* path;
  Command::Files kind;
  const char* placeholder;
  const char* help;
};

// clang-format off
constexpr FileOption kFileOptions[] = {
    {"--start", &Invocation::start, Command::kStart, "IMAGE", "Start from this image [noise]"},
    {"--mask", &Invocation::mask, Command::kStart, "IMAGE", "Hold the start's pixels where this is white"},
    {"--mix-with", &Invocation::mix_with, Command::kMixing, "IMAGE", "A second texture, to go towards by --mix"},
    {"--unmatched", &Invocation::unmatched, Command::kUnmatched, "FILE", "Draw where the map is still unmatched, as a .png"},
    {"--frames", &Invocation::frames, Command::kProgress, "DIR", "Save pictures of the progress here"},
    {"--checkpoint", &Invocation::checkpoint, Command::kProgress, "FILE", "Save the run's state each minute and when it stops"},
    {"--resume", &Invocation::resume, Command::kProgress, "FILE", "Continue the run of this checkpoint"},
};
// clang-format on

CLI::Option* add_path(CLI::App& parser, const std::string& name, Path& path,
                      std::string_view help) {
  const auto store = [&path, name](const std::string& text) {
    if (text.empty()) throw UsageError("{} '' is not a name", name);
    path = text;
  };
  return parser.add_option_function<std::string>(name, store, std::string(help));
}

void add_batch_options(CLI::App& parser, const Command& command, Invocation& call) {
  if (command.takes("seed")) {
    parser
        .add_option_function<std::string>(
            "--seeds", [&call](const std::string& text) { call.seeds = parse_seeds(text); },
            "Make a result for each seed, such as 0-199 or 1,5,9")
        ->type_name("LIST");
  }
  if ((command.groups & Option::kWriting) != 0) {
    parser
        .add_option_function<std::string>(
            "--format", [&call](const std::string& text) { call.format = parse_format(text); },
            "Format of the results in a folder [png]")
        ->type_name("png|tif|npy");
  }
}

void add_command(CLI::App& program, const Command& command, Invocation& call) {
  CLI::App& parser = *program.add_subcommand(std::string(command.name), std::string(command.help));
  if (!command.alias.empty()) parser.alias(std::string(command.alias));
  parser.preparse_callback([&](std::size_t /*arguments*/) { call.command = &command; });
  const auto add_input = [&call](const std::string& name) { call.inputs.emplace_back(name); };
  const bool each = command.inputs == Command::Inputs::kEach;
  const std::string inputs_help =
      std::format("{}{}", command.inputs_help, each ? "; or many, or folders of them" : "");
  if (command.inputs == Command::Inputs::kOne) {
    parser.add_option_function<std::string>("input", add_input, inputs_help)->required();
  } else if (command.inputs != Command::Inputs::kNone) {
    parser.add_option("input", inputs_help)
        ->expected(each ? 1 : 0, -1)
        ->allow_extra_args()
        ->each(add_input)
        ->required(each);
  }
  add_path(parser, "-o,--output", call.output,
           std::format("{}{}", command.output_help, each ? "; or a folder for many" : ""))
      ->type_name("PATH")
      ->required();
  for (const Option& option : option_table()) {
    if ((option.group & command.groups) != 0) add_option(parser, option, call);
  }
  for (const FileOption& option : kFileOptions) {
    if ((option.kind & command.files) == 0) continue;
    add_path(parser, option.name, call.*option.path, option.help)->type_name(option.placeholder);
  }
  if (each) add_batch_options(parser, command, call);
  parser.add_flag("--json", call.json, "Print the report as one JSON object");
}

}  // namespace

std::optional<Invocation> parse_arguments(int count, char** arguments) {
  Invocation call;
  CLI::App program("Learn small filter banks, and synthesize images from their covariance maps.",
                   "lowdim");
  program.set_version_flag("--version", std::format("lowdim {}", version()));
  program.require_subcommand(0, 1);
  program.footer("Start with: lowdim demo -o demo.png");
  program.get_formatter()->column_width(36);
  for (const Command& command : commands()) add_command(program, command, call);
  try {
    program.parse(count, program.ensure_utf8(arguments));
  } catch (const CLI::Success& request) {
    program.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw UsageError("{}; see 'lowdim {}--help'", error.what(),
                     call.command ? std::format("{} ", call.command->name) : "");
  }
  if (!call.command) throw UsageError("no command was given; see 'lowdim --help'");
  check(call.options);
  if (!call.seeds.empty() && std::ranges::count(call.given, "seed", &Option::name) > 0) {
    throw UsageError("--seed and --seeds cannot both be given");
  }
  if (!call.mask.empty() && call.start.empty()) {
    throw UsageError("--mask needs --start, whose values it holds");
  }
  return call;
}

}  // namespace lowdim::cli
