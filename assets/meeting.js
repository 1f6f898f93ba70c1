// Notes that save themselves, and the keys that move through a presentation.
(() => {
  const { post, notify, element, ask, beforeLeaving } = window.locuslens;
  const PAUSE = 300;
  const RETRY = 3000;
  // What the server last held for each box that has been typed in.
  const saved = new WeakMap();
  const unsaved = new Set();
  let saving = Promise.resolve();
  let timer;

  async function settle(box, theirs) {
    const versions = [["Theirs", theirs], ["Yours", box.value]].map(([whose, text]) => {
      const version = element("div", { className: "version" });
      version.append(element("b", { textContent: whose }), element("pre", { textContent: text }));
      return version;
    });
    const answers = { theirs: "Use theirs", mine: "Use mine", both: "Keep both" };
    const choice = (await ask("Someone else changed this while you were writing.", answers, "both", versions)) || "both";
    saved.set(box, theirs);
    box.value = { theirs, mine: box.value, both: `${theirs}\n\n${box.value}` }[choice];
  }

  async function save(box) {
    while (box.value !== saved.get(box)) {
      const value = box.value;
      const { theirs } = await post("meeting/edit", new URLSearchParams({ ...JSON.parse(box.dataset.edits), was: saved.get(box), value }));
      theirs === undefined ? saved.set(box, value) : await settle(box, theirs);
    }
    unsaved.delete(box);
    box.dataset.state = "saved";
  }

  // Gives whether all is saved.
  function flush() {
    clearTimeout(timer);
    return (saving = saving.then(async () => {
      for (const box of unsaved) {
        try {
          if (!box.isConnected) unsaved.delete(box);
          else await save(box).then(() => box.dataset.failed && (notify(""), delete box.dataset.failed));
        } catch (error) {
          box.dataset.failed = "true";
          notify(`Your text is not saved yet. ${error instanceof TypeError ? "The server cannot be reached." : error.message}`);
          timer = setTimeout(flush, RETRY);
        }
      }
      return !unsaved.size;
    }));
  }

  beforeLeaving.push(flush);
  addEventListener("beforeunload", (event) => unsaved.size && (flush(), event.preventDefault()));

  document.addEventListener("input", ({ target: box }) => {
    if (!box.dataset.edits) return;
    if (!saved.has(box)) saved.set(box, box.defaultValue);
    // Steady typing is saved too, so the timer is not put back by every key.
    if (!unsaved.has(box)) timer = setTimeout(flush, PAUSE);
    unsaved.add(box);
    box.dataset.state = "unsaved";
  });
  document.addEventListener("focusout", () => unsaved.size && flush());

  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (key === "Enter" && target.matches('textarea[rows="1"]')) {
      event.preventDefault();
      return target.form ? target.form.requestSubmit() : target.blur();
    }
    if (key === "Escape" && target.dataset.edits) return target.blur();
    const step = { ArrowLeft: "Previous", PageUp: "Previous", ArrowRight: "Next", PageDown: "Next" }[key];
    const typing = target.closest("textarea, input:not([readonly], [type=checkbox]), [role=slider], dialog");
    const button = step && !typing && !event.altKey && !event.metaKey && document.querySelector(`#stage [aria-label="${step} view"]`);
    if (button) event.preventDefault(), button.click();
  });

  // A slider that was dragged would otherwise keep the arrow keys for itself.
  document.addEventListener("pointerup", () => setTimeout(() => document.querySelector(".presenting [role=slider]:focus")?.blur()));

  document.addEventListener("click", ({ target }) => {
    if (!target.dataset.sends) return;
    const send = async () => {
      try {
        const [file] = chooser.files;
        if (file.size >= 2 ** 30) throw new Error("A meeting file may hold 1 GB.");
        notify(`Importing ${file.name}…`, "calm");
        location.assign((await post(target.dataset.sends, file.slice(0, file.size, "application/zip"))).go);
      } catch (error) {
        notify(error.message);
      }
    };
    const chooser = element("input", { type: "file", accept: ".zip", onchange: send });
    chooser.click();
  });
})();
