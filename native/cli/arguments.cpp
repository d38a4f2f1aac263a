#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "cli/command.h"
#include "lowdim/version.h"

namespace lowdim::cli {
namespace {

std::string placeholder(const Option& option) {
  if (option.kind == Option::Kind::kChoice) return fmt::to_string(fmt::join(option.choices, "|"));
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
      fmt::format("{} [{}]", option.help, usual.empty() ? option.when_absent : usual);
  if (option.kind == Option::Kind::kSwitch) {
    const std::string names = fmt::format("--{0},!--no-{0}", option.name);
    parser.add_flag_function(names, [store](std::int64_t count) { store(count > 0); }, help);
  } else {
    parser.add_option_function<std::string>(fmt::format("--{}", option.name), store, help)
        ->type_name(placeholder(option))
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
  }
}

void add_command(CLI::App& program, const Command& command, Invocation& call) {
  CLI::App& parser = *program.add_subcommand(std::string(command.name), std::string(command.help));
  if (!command.alias.empty()) parser.alias(std::string(command.alias));
  parser.preparse_callback([&](std::size_t /*arguments*/) { call.command = &command; });
  const auto add_input = [&call](const std::string& name) { call.inputs.emplace_back(name); };
  const std::string inputs_help(command.inputs_help);
  if (command.inputs == Command::Inputs::kOne) {
    parser.add_option_function<std::string>("input", add_input, inputs_help)->required();
  } else if (command.inputs == Command::Inputs::kAny) {
    parser.add_option("inputs", inputs_help)->expected(0, -1)->allow_extra_args()->each(add_input);
  }
  parser
      .add_option_function<std::string>(
          "-o,--output", [&call](const std::string& name) { call.output = name; },
          std::string(command.output_help))
      ->type_name("FILE")
      ->required();
  for (const Option& option : option_table()) {
    if ((option.group & command.groups) != 0) add_option(parser, option, call);
  }
  parser.add_flag("--json", call.json, "Print the report as one JSON object");
}

}  // namespace

std::optional<Invocation> parse_arguments(int count, char** arguments) {
  Invocation call;
  CLI::App program("Learn small filter banks, and synthesize images from their covariance maps.",
                   "lowdim");
  program.set_version_flag("--version", fmt::format("lowdim {}", version()));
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
                     call.command ? fmt::format("{} ", call.command->name) : "");
  }
  if (!call.command) throw UsageError("no command was given; see 'lowdim --help'");
  check(call.options);
  return call;
}

}  // namespace lowdim::cli
