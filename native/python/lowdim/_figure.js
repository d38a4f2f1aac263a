// What a notebook shows of lowdim.figure(). _figure.py sends the pictures.
const style = `:host { display: block; font: 14px system-ui, sans-serif; max-width: 1040px }
  div { display: flex; flex-wrap: wrap; gap: 8px 16px; align-items: center; margin: 8px 0 }
  figure { margin: 0; flex: 1 1 200px; max-width: 512px }
  figure.strip { flex-basis: 100%; max-width: 720px }
  img { display: block; width: 100%; image-rendering: pixelated; margin-bottom: 4px }
  label { display: flex; gap: 6px; align-items: center } output { min-width: 4ch }
  .failed { opacity: 0.3 } p { margin: 0; font-variant-numeric: tabular-nums }`;

const unreachable =
  "The kernel does not answer. Run this cell again, in a kernel on the browser's own computer.";

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

class NotebookFigure extends HTMLElement {
  #panels = make("div");
  #status = make("p");
  #button = make("button", { onclick: () => (this.#stream ? this.#stop() : this.#run()) });
  #images = new Map();
  #sliders = [];
  #reseeds = 0;
  #setup;
  #stream;

  connectedCallback() {
    if (this.shadowRoot) return;
    this.#setup = JSON.parse(this.dataset.setup);
    // Otherwise JupyterLab takes the arrow keys, and moves to another cell.
    this.dataset.lmSuppressShortcuts = "true";
    const controls = Object.entries(this.#setup.sliders).map((entry) => this.#slider(...entry));
    controls.push(this.#button);
    const reseed = () => {
      ++this.#reseeds;
      this.#run();
    };
    if (this.#setup.hasSeed) controls.push(make("button", { onclick: reseed }, "New seed"));
    this.attachShadow({ mode: "open" }).append(
      make("style", {}, style),
      this.#panels,
      make("div", {}, ...controls),
      this.#status,
    );
    this.#run();
  }

  // A notebook also takes a cell out of the page in order to put it back elsewhere.
  disconnectedCallback() {
    setTimeout(() => this.isConnected || this.#stop());
  }

  #slider(name, labels) {
    const shown = make("output", {}, labels[0]);
    const input = make("input", { type: "range", max: labels.length - 1, value: 0 });
    input.ariaValueText = labels[0];
    input.oninput = () => {
      input.ariaValueText = shown.value = labels[input.value];
      this.#run();
    };
    this.#sliders.push(input);
    return make("label", {}, name, input, shown);
  }

  #run() {
    this.#stop();
    const choices = this.#sliders.map(({ value }) => value);
    this.#stream = new EventSource([this.#setup.address, this.#reseeds, ...choices].join("/"));
    this.#stream.onmessage = ({ data }) => this.#show(JSON.parse(data));
    this.#stream.onerror = () => this.#show({ status: unreachable, done: true, failed: true });
    this.#button.textContent = "Stop";
  }

  #stop() {
    this.#stream?.close();
    this.#stream = undefined;
    this.#button.textContent = "Run again";
  }

  // A frame has only the pictures that changed.
  #show({ pictures = {}, status, done, failed = false }) {
    for (const [caption, source] of Object.entries(pictures)) {
      if (source) (this.#images.get(caption) ?? this.#addPanel(caption)).src = source;
    }
    this.#panels.classList.toggle("failed", failed);
    this.#status.textContent = status;
    if (done) this.#stop();
  }

  #addPanel(caption) {
    const image = make("img", { alt: caption });
    const panel = make("figure", {}, image, make("figcaption", {}, caption));
    image.onload = () =>
      panel.classList.toggle("strip", image.naturalWidth >= 2 * image.naturalHeight);
    this.#panels.append(panel);
    this.#images.set(caption, image);
    return image;
  }
}

if (!customElements.get("lowdim-notebook-figure")) {
  customElements.define("lowdim-notebook-figure", NotebookFigure);
}
