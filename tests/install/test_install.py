"""The package, unpacked elsewhere, and the library as other projects build with it."""

import os
import shutil
import subprocess

from support import BIN, ROOT, ProgramTest, photo


class Install(ProgramTest):
    def tool(self, *arguments, folder=None):
        result = subprocess.run(list(map(str, arguments)), cwd=folder or self.folder, text=True,
                                stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        self.assertEqual(result.returncode, 0, result.stdout)
        return result.stdout

    def check_example(self, source, *options):
        self.tool("cmake", "-S", source, "-B", "example", "-G", "Ninja", *options)
        self.tool("cmake", "--build", "example", "--parallel", os.cpu_count())
        self.save("in.png", photo("camera", 24, 24))
        said = self.tool("example/synthesize", "in.png", "o.png")
        self.assertLess(float(said.split()[-1]), 0.1)
        self.assertEqual(self.picture("o.png").size, (24, 24))
        self.assertNotRegex(self.bytes("example/build.ninja").decode(), "(?i)imgui|sdl2")

    def test_the_tarball(self):
        self.tool("cpack", "--config", BIN.parent / "CPackConfig.cmake", "-B", "package")
        (tarball,) = self.folder.glob("package/*.tar.gz")
        prefix = self.folder / "moved here"
        prefix.mkdir()
        self.tool("tar", "-xf", tarball, "--strip-components=1", "-C", prefix)
        shutil.rmtree(self.folder / "package")

        # Nothing that runs, or that a build reads, can need the source tree: none of it names it.
        for path in [*prefix.glob("bin/*"), *prefix.rglob("*.cmake")]:
            for name in (ROOT / "assets", ROOT / "shaders", BIN.parent):
                self.assertFalse(bytes(name) in path.read_bytes(), f"{path} names {name}")
        self.tool(prefix / "bin/lowdim", "demo", "--steps=5", "-o", "demo.png")
        self.assertGreater(self.picture("demo.png").width, 500)
        if (BIN / "lowdim-app").exists():
            entry = prefix / "share/applications/lowdim.desktop"
            self.assertIn("Exec=lowdim-app", entry.read_text())
            self.assertTrue(os.access(prefix / "bin/lowdim-app", os.X_OK))

        self.check_example(prefix / "share/doc/lowdim/examples/synthesize",
                           f"-DCMAKE_PREFIX_PATH={prefix}")
        headers = prefix.glob("include/lowdim/*.h")
        self.write("all.cpp", "".join(f'#include "{path}"\n' for path in headers).encode())
        self.tool("c++", "-std=c++23", "-fsyntax-only", f"-I{prefix}/include", "all.cpp")
        self.assertEqual([path.name for path in prefix.glob("include/*")], ["lowdim"])
        self.assertFalse([path for path in prefix.glob("include/lowdim/*") if path.is_dir()])

        # A program may link its own libpng or Eigen, so the library defines none of their names.
        (library,) = prefix.glob("lib*/liblowdim.a")
        names = self.tool("nm", "--defined-only", "--extern-only", "-j", library).split()
        self.assertIn("png_create_read_struct.lowdim", names)
        self.assertFalse([name for name in names if not name.endswith(".lowdim") and
                          (not name.startswith(("_Z", "DW.ref.", "__")) or "5Eigen" in name)])

        # The programs start on a system whose GCC is older than ours.
        for program in prefix.glob("bin/*"):
            self.assertNotRegex(self.tool("readelf", "--dynamic", program), r"libstdc\+\+|libgcc_s")

    def test_fetch_content(self):
        repository = self.folder / "repository"
        for name in ["assets", "cmake", "core"]:
            shutil.copytree(ROOT / name, repository / name)
        shutil.copy(ROOT / "CMakeLists.txt", repository)
        for arguments in [("init", "-b", "main"), ("add", "."), ("commit", "-m", "Copy")]:
            self.tool("git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c",
                      "commit.gpgsign=false", *arguments, folder=repository)
        # Unoptimized and for one instruction set, it builds in a third of the time.
        self.check_example(ROOT / "examples/synthesize", f"-DLOWDIM_GIT={repository.as_uri()}",
                           "-DCMAKE_BUILD_TYPE=None", "-DCMAKE_CXX_FLAGS=-DHWY_COMPILE_ONLY_STATIC")
