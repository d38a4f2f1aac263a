// Runs one job in Node, from its files to the bytes of its result, and prints the report.
// The argument is {job, files, options}, as in browser.mjs.
const lowdim = await import("../../build/web/site/lowdim.js");

const { job, files, options } = JSON.parse(process.argv[2]);
const { image, report } = await lowdim[job](job === "train" ? files : files[0], options);
if (image) await lowdim.writeImage(image, { format: "tif", threads: options.threads });
console.log(JSON.stringify(report));
