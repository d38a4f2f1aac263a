"""The package, unpacked elsewhere, and the library as other projects build with it."""

import os
import shutil
import subprocess
from unittest import mock

from support import BIN, ROOT, ProgramTest, photo


class Install(ProgramTest):
    def tool(self, *arguments):
        result = subprocess.run(list(map(str, arguments)), cwd=self.folder, text=True,
                                stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        self.assertEqual(result.returncode, 0, result.stdout)
        return result.stdout

    def check_example(self, source, build, *options):
        self.tool("cmake", "-S", source, "-B", build, "-G", "Ninja", *options)
        self.tool("cmake", "--build", build, "--parallel", os.cpu_count())
        self.save("in.png", photo("camera", 24, 24))
        said = self.tool(build / "synthesize", "in.png", "o.png")
        self.assertLess(float(said.split()[-1]), 0.1)
        self.assertEqual(self.picture("o.png").size, (24, 24))
        self.assertNotRegex((build / "build.ninja").read_text(), "(?i)imgui|sdl2")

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

        self.check_example(prefix / "share/doc/lowdim/examples/synthesize", self.folder / "example",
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
        copy = self.folder / "lowdim"
        for name in ["assets", "cmake", "core"]:
            shutil.copytree(ROOT / name, copy / name)
        shutil.copy(ROOT / "CMakeLists.txt", copy)
        # As deep in the copy as our own build is in the tree, it has the same commands, so ccache
        # has most of the objects. It has not those of the C libraries, which are left unoptimized.
        with mock.patch.dict(os.environ, CCACHE_BASEDIR=str(self.folder)):
            self.check_example(ROOT / "examples/synthesize", copy / "build/example",
                               f"-DLOWDIM_GIT={copy}", f"-DFETCHCONTENT_SOURCE_DIR_LOWDIM={copy}",
                               "-DCMAKE_BUILD_TYPE=Release", "-DCMAKE_C_FLAGS_RELEASE=")
