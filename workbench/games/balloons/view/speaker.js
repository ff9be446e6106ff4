// Plays the cues that the kernel sends, and reports the system's reduced-motion setting.

const PENTATONIC = [0, 2, 4, 7, 9];
const pitch = (degree) => 392 * 2 ** (Math.floor(degree / 5) + PENTATONIC[degree % 5] / 12);
const arpeggio = (degrees, gap) =>
  degrees.map((degree, i) => ({ from: pitch(degree), to: pitch(degree), delay: i * gap, length: 0.28, gain: 0.1 }));

const SOUNDS = {
  link: (step) => [{ from: pitch(Math.min(step, 12)), to: pitch(Math.min(step, 12)), length: 0.06, gain: 0.04 }],
  merge: (step) => [{ from: pitch(2 * step), to: pitch(2 * step + 2), length: 0.18, gain: 0.14 }],
  fly: () => arpeggio([5, 7, 8, 10, 12], 0.07),
  rainbow: () => arpeggio([3, 4, 5, 6, 7, 8], 0.045),
  breeze: () => [{ from: 330, to: 196, length: 0.38, gain: 0.07 }],
};

let audio;

function play(cues) {
  audio ??= new AudioContext();
  // Before the first click a browser holds sound back, and would play it all at once later.
  if (navigator.userActivation?.hasBeenActive === false) return;
  audio.resume();
  for (const { sound, step, ms } of cues) {
    for (const { from, to, length, gain, delay = 0 } of SOUNDS[sound](step)) {
      const start = audio.currentTime + ms / 1000 + delay;
      const tone = new OscillatorNode(audio, { type: "triangle", frequency: from });
      const volume = new GainNode(audio, { gain: 0 });
      tone.frequency.setValueAtTime(from, start).exponentialRampToValueAtTime(to, start + length / 2);
      volume.gain.setValueAtTime(0, start).linearRampToValueAtTime(gain, start + 0.01);
      volume.gain.exponentialRampToValueAtTime(0.001, start + length);
      tone.connect(volume).connect(audio.destination);
      tone.start(start);
      tone.stop(start + length);
    }
  }
}

export default {
  initialize({ model }) {
    model.on("msg:custom", play);
    return () => audio?.close();
  },
  render({ model }) {
    const setting = matchMedia("(prefers-reduced-motion: reduce)");
    const report = () => {
      model.set("reduced_motion", setting.matches);
      model.save_changes();
    };
    setting.addEventListener("change", report);
    report();
    return () => setting.removeEventListener("change", report);
  },
};
