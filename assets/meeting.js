// Notes that save themselves, and the keys that move through a presentation.
(() => {
  const { post, notify, element, ask, go, beforeLeaving } = window.locuslens;
  const PAUSE = 300;
  const RETRY = 3000;
  // What the server last held for each box.
  const saved = new WeakMap();
  const unsaved = new Set();
  let saving = Promise.resolve();
  let timer;

  function version(whose, text) {
    const shown = element("div", { className: "version" });
    shown.append(element("b", { textContent: whose }), element("pre", { textContent: text }));
    return shown;
  }

  async function settle(box, theirs) {
    const versions = [version("Theirs", theirs), version("Yours", box.value)];
    const answers = { theirs: "Use theirs", mine: "Use mine", both: "Keep both" };
    const choice = (await ask("Someone else changed this while you were writing.", answers, "both", versions)) || "both";
    saved.set(box, theirs);
    box.value = { theirs, mine: box.value, both: [theirs, box.value].join(box.rows > 1 ? "\n\n" : " / ") }[choice];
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

  async function trySaving(box, isLeaving) {
    try {
      await save(box);
      if (box.dataset.failed) notify("");
      delete box.dataset.failed;
    } catch (error) {
      const isPassing = error instanceof TypeError;
      box.dataset.failed = "true";
      notify(`Your text is not saved yet. ${isPassing ? "The server cannot be reached." : error.message}`);
      if (isPassing) return (timer ??= setTimeout(flush, RETRY));
      const answers = { discard: "Discard it", stay: "Go back to it" };
      const shown = [version("Yours", box.value)];
      if (isLeaving && (await ask(`This cannot be saved. ${error.message}`, answers, "stay", shown)) === "discard") unsaved.delete(box), notify("");
    }
  }

  // Gives whether all is saved.
  function flush(isLeaving = false) {
    clearTimeout(timer);
    timer = null;
    return (saving = saving.then(async () => {
      for (const box of unsaved) await trySaving(box, isLeaving);
      return !unsaved.size;
    }));
  }

  beforeLeaving.push(() => flush(true));
  addEventListener("beforeunload", (event) => unsaved.size && (flush(), event.preventDefault()));

  // Each redraw brings the server's text. A box that someone is writing in keeps its own.
  const drawn = new WeakMap();
  new MutationObserver(() => {
    for (const box of document.getElementsByClassName("editable")) {
      if (drawn.get(box) === box.dataset.drawn) continue;
      if (!drawn.has(box) || !(unsaved.has(box) || box === document.activeElement)) {
        box.value = box.dataset.text;
        saved.set(box, box.dataset.text);
      }
      drawn.set(box, box.dataset.drawn);
    }
  }).observe(document.documentElement, { subtree: true, childList: true, attributeFilter: ["data-drawn"] });

  document.addEventListener("input", ({ target: box }) => {
    if (!box.dataset.edits) return;
    // Steady typing is saved too, so the timer is not put back by every key.
    timer ??= setTimeout(flush, PAUSE);
    unsaved.add(box);
    box.dataset.state = "unsaved";
  });

  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (key === "Enter" && target.matches('textarea[rows="1"]')) {
      event.preventDefault();
      return target.form ? target.form.requestSubmit() : target.blur();
    }
    if (key === "Escape" && target.dataset.edits) return target.blur();
    const step = { ArrowLeft: -1, PageUp: -1, ArrowRight: 1, PageDown: 1 }[key];
    const typing = target.closest("textarea, input:not([readonly], [type=checkbox]), [role=slider], dialog");
    const order = step && !typing && !event.altKey && !event.metaKey && document.querySelector("#stage [data-order]");
    if (!order) return;
    event.preventDefault();
    // From the address, which is ahead of the screen when keys come quickly.
    const [addresses, slide] = [JSON.parse(order.dataset.order), new URLSearchParams(location.search).get("slide")];
    const next = addresses[addresses.findIndex((address) => address.endsWith(`&slide=${slide}`)) + step];
    if (next) go(next);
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
