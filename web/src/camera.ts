// The user's camera, a frame at a time. It is on only while frames are wanted.

export const cameraName = "camera-live";

const millisecondsBetweenFrames = 1000 / 30;

const refusals: Record<string, string> = {
  NotAllowedError: "the camera was refused; allow it for this page, and press Run",
  NotFoundError: "no camera was found",
  NotReadableError: "the camera could not be started; another program may be using it",
};

function asPpm({ width, height, data }: ImageData): Uint8Array {
  const header = new TextEncoder().encode(`P6 ${width} ${height} 255\n`);
  const file = new Uint8Array(header.length + 3 * width * height);
  file.set(header);
  for (let from = 0, to = header.length; from < data.length; ++from) {
    if (from % 4 !== 3) file[to++] = data[from] as number;
  }
  return file;
}

export class Camera {
  private clicked = false;
  private stream?: Promise<MediaStream>;
  private lastFrame = 0;
  private size?: [width: number, height: number];
  private readonly video = Object.assign(document.createElement("video"), {
    muted: true,
    playsInline: true,
  });

  constructor() {
    for (const type of ["pointerdown", "keydown", "click"]) {
      addEventListener(type, () => (this.clicked = true), { capture: true, once: true });
    }
    addEventListener("pagehide", () => this.stop());
    document.addEventListener("visibilitychange", () => document.hidden && this.stop());
  }

  /** An image file, with no side longer than this. It rejects with a sentence for the reader. */
  async frame(side: number): Promise<Uint8Array> {
    if (!this.clicked)
      throw new Error("press Run to use your camera; no frame leaves this machine");
    const due = this.lastFrame + millisecondsBetweenFrames - performance.now();
    if (document.hidden) {
      await new Promise((resolve) =>
        document.addEventListener("visibilitychange", resolve, { once: true }),
      );
    }
    this.stream ??= this.start();
    const [track] = (await this.stream).getVideoTracks();
    if (due > 0) await new Promise((resolve) => setTimeout(resolve, due));
    if (this.stream !== undefined && track?.readyState === "ended")
      throw new Error("the camera has stopped");
    this.lastFrame = performance.now();

    // A phone that is turned keeps the first frame's shape, since a synthesis has one size.
    const { videoWidth, videoHeight } = this.video;
    this.size ??= [videoWidth, videoHeight];
    const shrink = Math.min(1, side / Math.max(...this.size));
    const [width, height] = this.size.map((length) => Math.round(length * shrink)) as [
      number,
      number,
    ];
    const context = new OffscreenCanvas(width, height).getContext("2d", {
      willReadFrequently: true,
    });
    if (!context) throw new Error("this browser cannot read the camera's frames");
    const cover = Math.max(width / videoWidth, height / videoHeight);
    const [across, down] = [cover * videoWidth, cover * videoHeight];
    context.drawImage(this.video, (width - across) / 2, (height - down) / 2, across, down);
    return asPpm(context.getImageData(0, 0, width, height));
  }

  stop(): void {
    this.stream?.then(
      (stream) => {
        for (const track of stream.getTracks()) track.stop();
      },
      () => {},
    );
    this.stream = undefined;
  }

  private async start(): Promise<MediaStream> {
    if (!navigator.mediaDevices) throw new Error("a browser lends its camera only over HTTPS");
    try {
      const stream = await navigator.mediaDevices.getUserMedia({ video: { width: 640 } });
      this.video.srcObject = stream;
      await this.video.play();
      return stream;
    } catch (error) {
      const { name, message } = error as Error;
      throw new Error(refusals[name] ?? `the camera could not be used (${message})`);
    }
  }
}
