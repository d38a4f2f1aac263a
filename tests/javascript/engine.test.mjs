// The package's functions, in Node.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import * as lowdim from "../../build/web/site/lowdim.js";

const { analyze, edit, readImage, synthesize, train, writeImage, LowdimError, UsageError } = lowdim;
const folder = mkdtempSync(join(tmpdir(), "lowdim-"));
after(() => rmSync(folder, { recursive: true }));

const photo = await readImage("chelsea", { grey: true, maxSize: 96 });
const reading = ["assets/photos/chelsea.png", "--grey", "--max-size", "96"];
const program = "build/native/bin/lowdim";
const commandLine = (...words) => JSON.parse(execFileSync(program, [...words, "--json"]));

test("a photograph is synthesized, with the command line's report", async () => {
  const seen = [];
  const onProgress = ({ steps }) => seen.push(steps);
  const { image, report } = await synthesize(photo, { window: 8, stride: 2, onProgress });
  assert.deepEqual([image.width, image.height, image.channels], [96, 64, 1]);
  const norm = (values) => Math.hypot(...values);
  const error = norm(image.data.map((value, i) => value - photo.data[i])) / norm(photo.data);
  assert.ok(error < 0.02, `error ${error}`);
  assert.ok(Math.abs(error - report.relative_error) < 1e-5);
  assert.deepEqual([seen[0], seen.at(-1)], [0, report.steps]);

  const native = commandLine(
    "synth",
    ...reading,
    "--window=8",
    "--stride=2",
    "-o",
    `${folder}/a.npy`,
  );
  assert.equal(report.measurements, native.measurements);
  for (const field of Object.keys(report)) assert.ok(field in native, field);
});

test("the threaded and the plain engine give the same bits", async () => {
  const run = async (threads) => {
    const onProgress = (progress) => assert.equal(progress.threads, threads);
    return (await synthesize(photo, { steps: 40, threads, onProgress })).image.data;
  };
  assert.deepEqual(await run(1), await run(2));
});

test("maps agree with the command line's, and can be edited either way", async () => {
  commandLine("analyze", ...reading, "-o", `${folder}/map.npz`);
  const theirs = (await edit(`${folder}/map.npz`, { rank: 4 })).map;
  const { map } = await analyze(photo);
  assert.equal(map.values.length, 16 * 24 * 4 * 4);
  assert.ok(map.values.every((value, i) => Math.abs(value - theirs.values[i]) < 1e-5));

  const plain = await synthesize(map, { steps: 100 });
  assert.equal(plain.report.relative_error, undefined);
  const dimmer = await synthesize(
    { ...map, values: map.values.map((c) => 0.64 * c) },
    { steps: 100 },
  );
  assert.ok(Math.abs(dimmer.report.mean / plain.report.mean - 0.8) < 0.01);
  await assert.rejects(synthesize(map, { window: 8 }), /window is for an image/);
});

test("a learned bank reconstructs, and serves for synthesis", async () => {
  const { bank, report } = await train(["camera", "coffee"], { filters: 3, kernel: 12 });
  assert.equal(bank.filters.length, 3 * 12 * 12);
  assert.ok(report.reconstruction_error < 0.03);
  for (const given of [bank, bank.file]) {
    assert.equal((await analyze(photo, { bank: given })).map.responses, 3);
  }
});

test("noise is removed, and only a JPEG file is restored", async () => {
  const noise = (i) => 0.1 * ((Math.abs(Math.sin(i) * 43758.5453) % 1) - 0.5) * Math.sqrt(12);
  const noisy = { ...photo, depth: "float", data: photo.data.map((value, i) => value + noise(i)) };
  const { image, report } = await lowdim.denoise(noisy, { sigma: 25.5 });
  const error = ({ data }) => Math.hypot(...data.map((value, i) => value - photo.data[i]));
  assert.ok(error(image) < 0.5 * error(noisy));
  assert.equal(report.sigma_estimated, false);
  for (const other of [photo, "camera"]) await assert.rejects(lowdim.restore(other), /denoise/);
});

test("a texture grows at any size, and maps stack", async () => {
  const options = { maxSize: 64, size: "50x37", steps: 60 };
  const { image, report } = await lowdim.texture("gravel", options);
  assert.deepEqual([image.width, image.height, report.stop_reason], [50, 37, "finished"]);
  const words = ["--max-size=64", "--size=50x37", "--steps=60", "-o", `${folder}/t.npy`];
  const native = commandLine("texture", "assets/photos/gravel.png", ...words);
  assert.ok(Math.abs(report.rms_contrast / native.rms_contrast - 1) < 0.05);
  const mixed = await lowdim.texture("gravel", { ...options, mixWith: "coffee", secondBank: 4 });
  assert.equal(mixed.image.channels, 3);
  assert.equal((await analyze(photo, { layers: 2 })).map.responses, 40);
});

test("colour images have a pixel's channels side by side, and survive a file", async () => {
  const image = { width: 2, height: 1, channels: 3, data: Float32Array.of(1, 0, 0, 0, 0, 1) };
  const file = await writeImage(image);
  assert.deepEqual((await readImage(file)).data, image.data);
  const [red, blue] = (await readImage(file, { grey: true })).data;
  assert.ok(Math.abs(red - 0.299) < 1e-4 && Math.abs(blue - 0.114) < 1e-4);
});

test("bad input is an exception that quotes it, and the engine goes on", async () => {
  const truncated = readFileSync("assets/photos/camera.png").subarray(0, 999);
  const cyclic = { ...photo };
  cyclic.self = cyclic;
  const large = Buffer.concat([Buffer.from("P6 5000 4000 255 "), Buffer.alloc(6e7)]);
  for (const [call, kind, words] of [
    [() => synthesize(photo, { window: 999 }), UsageError, "window '999'"],
    [() => synthesize(photo, { window: Number.NaN }), UsageError, "window 'NaN'"],
    [() => synthesize(photo, { windw: 8 }), UsageError, "'windw'"],
    [() => synthesize(photo, { maxSize: 1 }), UsageError, "maxSize '1'"],
    [() => edit("camera"), LowdimError, "not a map"],
    [() => readImage("absent/photo.png"), LowdimError, "photo.png"],
    [() => writeImage(photo, { format: 5 }), UsageError, "format '5'"],
    [() => synthesize(cyclic), LowdimError, "holds itself"],
    [() => analyze(large), LowdimError, "this job needs"],
    [() => synthesize(photo, { threads: -1 }), UsageError, "threads '-1'"],
    [() => synthesize(), UsageError, "'undefined'"],
    [() => readImage("cat"), UsageError, "'cat'"],
    [() => readImage(truncated), LowdimError, "PNG"],
    [() => readImage(new Uint8Array()), LowdimError, "empty"],
    [() => synthesize({ ...photo, width: 95 }), LowdimError, "95x64x1"],
    [() => synthesize({ ...photo, data: [1] }), LowdimError, "Float32Array"],
    [() => synthesize({ ...photo, channels: 4 }), LowdimError, "'4' channels"],
    [() => writeImage({ ...photo, data: photo.data.map((v) => 9 * v) }), LowdimError, ".npy"],
  ]) {
    await assert.rejects(call, (error) => {
      assert.ok(error instanceof kind && error.message.includes(words), `${words}: ${error}`);
      return true;
    });
  }
  assert.equal((await synthesize(photo, { steps: 3 })).report.steps, 3);
  assert.equal((await analyze(photo, null)).map.responses, 4);
});

test("inputs are copied when a function is called", async () => {
  const image = { width: 1, height: 1, channels: 1, data: new Float32Array(1) };
  const calls = [0.25, 0.5, 0.75].map((value) => {
    image.data[0] = value;
    return readImage(image);
  });
  assert.deepEqual(
    (await Promise.all(calls)).map(({ data }) => data[0]),
    [0.25, 0.5, 0.75],
  );
});

test("a map's file follows its values, which must stay symmetric", async () => {
  const { map } = await analyze(photo);
  for (let i = 0; i < map.values.length; ++i) map.values[i] *= 0.5;
  writeFileSync(`${folder}/half.npz`, map.file);
  commandLine("edit", `${folder}/half.npz`, "--rank=4", "-o", `${folder}/again.npz`);
  const again = (await edit(`${folder}/again.npz`, { rank: 4 })).map;
  assert.ok(map.values.every((value, i) => Math.abs(value - again.values[i]) < 1e-5));
  map.values[1] += 0.1;
  await assert.rejects(synthesize(map), /not symmetric/);
  await assert.rejects(edit(again), UsageError);
});

// One table of cases through both interfaces: each gives the same error, or a like report.
for (const [command, input, options] of [
  ["analyze", "camera", { rank: 1 }],
  ["denoise", "camera", { steps: 3 }],
  ["texture", "camera", { window: 8 }],
  ["synth", "map", { bank: 7 }],
  ["synth", "camera", { maxSize: 32, rank: 5 }],
  ["synth", "camera", { maxSize: 32, mask: "brick" }],
  ["analyze", "camera", { crop: "32x32+999+0" }],
  ["synth", "chelsea", { crop: "32x32+8+8", start: "chelsea", steps: 0 }],
  ["synth", "chelsea", { maxSize: 96, grey: true, start: "chelsea", steps: 0 }],
  ["synth", "map", { quantize: 0.05, steps: 0 }],
  ["train", "camera", { layers: 2, kernel: 3, steps: 5 }],
  ["texture", "gravel", { maxSize: 48, mixWith: "brick", steps: 0 }],
  ["denoise", "camera", { maxSize: 48, sigma: 9 }],
]) {
  test(`${command} ${JSON.stringify(options)} is as on the command line`, async () => {
    commandLine("analyze", ...reading, "-o", `${folder}/map.npz`);
    const path = (name) => (name === "map" ? `${folder}/map.npz` : `assets/photos/${name}.png`);
    const words = Object.entries(options).map(([name, value]) => {
      const flag = `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
      return value === true ? flag : `${flag}=${/^[a-z]+$/.test(value) ? path(value) : value}`;
    });
    const output = `${folder}/case.${/analyze|train/.test(command) ? "npz" : "npy"}`;
    const native = spawnSync(program, [command, path(input), ...words, "-o", output, "--json"]);
    const call = { ...lowdim }[command === "synth" ? "synthesize" : command](path(input), options);
    if (native.status !== 0) {
      return assert.rejects(call, { code: native.status === 2 ? "bad option" : "bad input" });
    }
    const { report, image } = await call;
    const { output: _output, seconds: _seconds, ...expected } = JSON.parse(native.stdout);
    assert.deepEqual(Object.keys(report), ["seconds", ...Object.keys(expected)]);
    for (const [field, value] of Object.entries(expected)) {
      const close = Math.abs(report[field] - value) <= 1e-4 + 0.02 * Math.abs(value);
      assert.ok(report[field] === value || close, `${field}: ${report[field]}, not ${value}`);
    }
    if (options.mixWith) assert.equal(JSON.parse(image.record).settings.mix_with, "brick.png");
  });
}

test("a cancelled job ends at once, and those behind it still run", async () => {
  const controller = new AbortController();
  const onProgress = () => controller.abort();
  const options = { method: "paper", steps: 1e9, signal: controller.signal, onProgress };
  const endless = synthesize(photo, options);
  const next = synthesize(photo, { steps: 3 });
  await assert.rejects(endless, { name: "AbortError" });
  assert.equal((await next).report.steps, 3);
});

test("memory does not grow over 200 jobs", async () => {
  const sizes = [];
  const image = await readImage("chelsea", { maxSize: 160 });
  for (let seed = 0; seed < 200; ++seed) {
    const onProgress = ({ memory }) => sizes.push(memory);
    await synthesize(image, { seed, steps: 2, onProgress });
    if (seed % 10 === 0) await assert.rejects(synthesize(image, { rank: 99 }));
  }
  assert.ok(sizes.length >= 200 && sizes[20] > 0);
  assert.equal(sizes.at(-1), sizes[20]);
});

test("the photograph that is served as WebP has the pixels of the built-in one", async () => {
  const [served, builtIn] = [
    await readImage("chelsea"),
    await readImage("assets/photos/chelsea.png"),
  ];
  assert.deepEqual(served.data, builtIn.data);
});
