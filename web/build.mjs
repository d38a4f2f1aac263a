// Puts the site together in build/web/site, which is also the npm package. CMake has run before.
import { execFileSync } from "node:child_process";
import { cpSync, globSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

process.chdir(`${import.meta.dirname}/..`);
const site = "build/web/site";
rmSync(site, { recursive: true, force: true });

/** @type {(names: string[], options: import("esbuild").BuildOptions) => Promise<unknown>} */
const bundle = (names, options) =>
  build({
    entryPoints: names.map((name) => `web/src/${name}.ts`),
    outdir: site,
    bundle: true,
    format: "esm",
    target: "es2022",
    ...options,
  });
// White space stays, and with it the comments that tell bundlers which imports to leave alone.
await bundle(["lowdim", "worker"], { minifySyntax: true });
await bundle(["app", "embed"], { minify: true, keepNames: true });

execFileSync("node_modules/.bin/tsc", ["-p", "web/tsconfig.types.json"], { stdio: "inherit" });

// Emscripten's own scripts are loaded by their addresses, so no bundler reads them.
await build({
  entryPoints: globSync("build/web/bin/{engine,interface}*.js"),
  outdir: site,
  minify: true,
});
for (const name of globSync("{engine,interface}*.wasm.xz", { cwd: "build/web/bin" })) {
  cpSync(`build/web/bin/${name}`, `${site}/${name}`);
}
cpSync("web/pages", site, { recursive: true });
cpSync("assets/photos", `${site}/photos`, { recursive: true });
cpSync("assets/README.md", `${site}/CREDITS.md`);
cpSync("assets/fonts/OFL.txt", `${site}/fonts/OFL.txt`);
cpSync("build/web/licenses", `${site}/licenses`, { recursive: true });
cpSync("LICENSE", `${site}/LICENSE`);

const version = readFileSync("CMakeLists.txt", "utf8").match(/project\(lowdim VERSION (\S+)/)?.[1];
const manifest = JSON.parse(readFileSync("web/package.json", "utf8"));
writeFileSync(`${site}/package.json`, JSON.stringify({ ...manifest, version }, null, 2));

// What a saved figure takes along. Some hosts serve no file whose name starts with an underscore.
const listed = globSync("**", { cwd: site, exclude: ["types", "package.json", "_*"] });
const paths = listed.filter((path) => statSync(`${site}/${path}`).isFile());
writeFileSync(`${site}/files.json`, JSON.stringify([...paths.sort(), "files.json"]));
