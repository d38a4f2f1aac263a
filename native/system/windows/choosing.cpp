#include "system/choosing.h"

// clang-format off
#include <windows.h>
#include <commdlg.h>
#include <objbase.h>
#include <shellapi.h>
// clang-format on

#include "system/files.h"

namespace lowdim {
namespace {

// So that the dialog stays in front of it.
HWND our_window() {
  const HWND window = GetForegroundWindow();
  DWORD process = 0;
  GetWindowThreadProcessId(window, &process);
  return process == GetCurrentProcessId() ? window : nullptr;
}

// The dialog gives one path, or a folder and then names. Each ends in a zero, and so does the list.
std::vector<std::string> paths_in(const wchar_t* list) {
  const Path first = list;
  std::vector<std::string> paths;
  while (*(list += std::wstring_view(list).size() + 1) != 0)
    paths.push_back((first / list).string());
  return paths.empty() ? std::vector{first.string()} : paths;
}

}  // namespace

std::optional<std::vector<std::string>> ask_in_system_dialog(const FileQuestion& question) {
  constexpr DWORD kRoom = 1 << 18;  // for some thousands of names
  const Path offered = question.name_to_save.value_or("");
  const std::wstring title = Path(question.title).wstring();
  const std::wstring extension = offered.extension().wstring();
  std::wstring answer = offered.filename().wstring();
  answer.resize(kRoom + 2);

  OPENFILENAMEW dialog{};
  dialog.lStructSize = sizeof dialog;
  dialog.hwndOwner = our_window();
  dialog.lpstrTitle = title.c_str();
  dialog.lpstrFile = answer.data();
  dialog.nMaxFile = kRoom;
  dialog.lpstrDefExt = extension.empty() ? nullptr : &extension[1];
  dialog.Flags =
      OFN_EXPLORER | OFN_NOCHANGEDIR | OFN_HIDEREADONLY | OFN_PATHMUSTEXIST |
      (question.name_to_save ? OFN_OVERWRITEPROMPT : OFN_FILEMUSTEXIST | OFN_ALLOWMULTISELECT);
  CoInitializeEx(nullptr, COINIT_APARTMENTTHREADED);
  const bool chosen = question.name_to_save ? GetSaveFileNameW(&dialog) : GetOpenFileNameW(&dialog);
  const DWORD failure = chosen ? 0 : CommDlgExtendedError();
  CoUninitialize();
  if (failure != 0) throw Error("the file dialog failed with the code {:#x}", failure);
  if (!chosen) return std::vector<std::string>();
  return question.name_to_save ? std::vector{Path(answer.c_str()).string()}
                               : paths_in(answer.c_str());
}

// Explorer copies a list of files, which is not text.
std::vector<std::string> copied_files(std::string_view /*clipboard*/) {
  std::vector<std::string> paths;
  if (!OpenClipboard(nullptr)) return paths;
  if (const auto files = static_cast<HDROP>(GetClipboardData(CF_HDROP))) {
    for (UINT index = 0; index < DragQueryFileW(files, ~0U, nullptr, 0); ++index) {
      std::wstring path(DragQueryFileW(files, index, nullptr, 0), 0);
      DragQueryFileW(files, index, path.data(), path.size() + 1);
      paths.push_back(Path(path).string());
    }
  }
  CloseClipboard();
  return paths;
}

}  // namespace lowdim
