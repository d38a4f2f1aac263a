// Puts the site together in build/web/site, which is also the npm package. CMake has run before.
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import ts from "typescript";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
const site = "build/web/site";
rmSync(site, { recursive: true, force: true });

await build({
  entryPoints: ["lowdim", "worker", "app", "embed"].map((name) => `web/src/${name}.ts`),
  outdir: site,
  bundle: true,
  format: "esm",
  target: "es2022",
  // White space stays, and with it the comments that tell bundlers which imports to leave alone.
  minifySyntax: true,
});

const { config } = ts.readConfigFile("web/tsconfig.json", ts.sys.readFile);
const { options } = ts.parseJsonConfigFileContent(config, ts.sys, "web");
const declarations = { noEmit: false, declaration: true, emitDeclarationOnly: true, noCheck: true };
ts.createProgram(["web/src/lowdim.ts"], {
  ...options,
  ...declarations,
  outDir: `${site}/types`,
}).emit();

for (const folder of ["build/web/bin", "build/web-threads/bin"]) {
  for (const name of readdirSync(folder).filter((file) =>
    /^(engine|interface).*\.(js|wasm)$/.test(file),
  )) {
    cpSync(`${folder}/${name}`, `${site}/${name}`);
  }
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
