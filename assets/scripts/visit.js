// Sends what is typed to Python, and shows what Python wrote. It reads no value and decides nothing.
const PAUSE_MS = 300;
const RESEND_MS = 3000;
const CHECKED = { yes: "true", no: "false" };
const NEXT_ANSWER = { yes: "no", no: "" };
const STEPS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

export default function ({ data, parentElement, setStateValue }) {
  const root = parentElement.querySelector(".visit");
  root.visit ??= new Visit(root);
  root.visit.show(data, setStateValue);
}

class Visit {
  constructor(root) {
    Object.assign(this, { root, form: root.querySelector("form"), drawn: {}, typing: "", edition: -1 });
    this.form.onsubmit = (event) => event.preventDefault();
    this.form.oninput = ({ target }) => this.answer(target, target.value, target.matches("input"));
    this.form.addEventListener("focusout", () => this.finishBox());
    this.form.onkeydown = (event) => this.press(event);
    root.onclick = ({ target }) => target.closest("button") && this.click(target.closest("button"));
    root.onchange = ({ target }) => target.id === "neighbours" && this.showNeighbours((this.outcome = target.value));
  }

  all(selector) {
    return [...this.root.querySelectorAll(selector)];
  }

  show(data, setStateValue) {
    const isFirst = this.edition < 0;
    Object.assign(this, { data, setStateValue });
    const isRefilled = data.edition > this.edition;
    if (isRefilled) Object.assign(this, { answers: { ...data.answers }, edition: data.edition, edits: data.edits, typing: "" });
    const focused = this.form.contains(document.activeElement) && document.activeElement.name;
    if (this.draw("form", data.form) || isRefilled) this.fillBoxes();
    if (focused) this.form.elements[focused]?.focus();
    for (const box of this.all("[data-box]")) box.hidden = data.hidden.includes(box.dataset.box);
    if (!this.all(".chips [tabindex='0']:not([hidden])").length) this.all(".chips button")[0].tabIndex = 0;
    for (const line of this.all("[data-says]")) line.textContent = data[line.dataset.says];
    for (const line of this.all("[data-fault]")) this.showFault(line, data.faults[line.dataset.fault]);
    this.draw(".alerts", data.alerts.trim());
    const opened = this.all(".result details[open]").map((fold) => fold.id);
    if (this.draw(".result", data.result)) {
      for (const fold of this.all(".result details")) fold.open = opened.includes(fold.id);
      this.showNeighbours();
      this.root.querySelector("iframe").removeAttribute("srcdoc");
    }
    if (isFirst && !data.note && matchMedia("(hover: hover)").matches) this.form.elements[0].focus();
    // After a reload, Python may still think that she is in a box.
    if (isRefilled && data.typing) this.send();
    this.showState();
  }

  draw(selector, markup) {
    if (this.drawn[selector] === markup) return false;
    this.root.querySelector(selector).innerHTML = this.drawn[selector] = markup;
    return true;
  }

  fillBoxes() {
    for (const box of this.all("form [name]")) this.fillBox(box);
    for (const fold of this.all("form details")) fold.open = [...fold.querySelectorAll("[name]")].some((box) => box.value);
  }

  fillBox(box) {
    const answer = this.answers[box.name] ?? "";
    if (box.matches("button")) box.setAttribute("aria-checked", CHECKED[answer] ?? "mixed");
    else if (box.value !== answer) box.value = answer;
  }

  showFault(line, fault) {
    const text = fault ? `${line.dataset.label}: ${fault}` : "";
    if (line.textContent !== text) line.textContent = text;
    this.form.elements[line.dataset.fault].setAttribute("aria-invalid", Boolean(fault));
    if (fault) line.closest("details")?.setAttribute("open", "");
  }

  showNeighbours() {
    const choice = this.root.querySelector("#neighbours");
    const outcomes = [...(choice?.options ?? [])].map((option) => option.value);
    const chosen = Math.max(outcomes.indexOf(this.outcome), 0);
    if (choice) choice.selectedIndex = chosen;
    this.all(".neighbours figure").forEach((figure, place) => (figure.hidden = place !== chosen));
  }

  // Copying and printing wait for the result of what is in the boxes now.
  showState(said = "") {
    const isSettled = !this.typing && this.data.edition === this.edition && this.data.edits === this.edits;
    this.root.classList.toggle("blank", !Object.values(this.answers).some(Boolean));
    this.root.classList.toggle("unsettled", !isSettled);
    this.root.querySelector(".result").setAttribute("aria-busy", !isSettled);
    const status = this.root.querySelector("[role=status]");
    if (!isSettled || said || status.dataset.waiting) status.textContent = this.typing ? "Press Tab or Enter to finish this value." : said;
    status.dataset.waiting = isSettled ? "" : "yes";
    if (isSettled && this.waiting) this.takeAway(this.waiting);
  }

  answer(box, value, isUnfinished = false) {
    this.answers[box.name] = value;
    this.fillBox(box);
    this.typing = isUnfinished ? box.name : "";
    this.waiting = "";
    this.send(isUnfinished ? PAUSE_MS : 0);
  }

  finishBox() {
    if (!this.typing) return;
    this.typing = "";
    this.send();
  }

  send(pause = 0, action = "") {
    this.edits += 1;
    clearTimeout(this.timer);
    const { edition, edits, typing } = this;
    const message = { edition, edits, typing, action, answers: { ...this.answers } };
    // Streamlit can drop a message that crosses a redraw of the whole page, and an alert may depend on it.
    const send = (attempt = 0) => {
      if (!this.root.isConnected || this.edition !== edition || this.data.edits >= edits) return;
      this.setStateValue("sent", { ...message, attempt });
      this.timer = setTimeout(send, RESEND_MS, attempt + 1);
    };
    if (pause) this.timer = setTimeout(send, pause);
    else send();
    this.showState();
  }

  press(event) {
    const { target, key } = event;
    if (key === "Enter" && target.matches("input")) this.finishBox();
    if (!target.matches(".chips button") || event.ctrlKey || event.metaKey || event.altKey) return;
    const answer = { y: "yes", n: "no", delete: "", backspace: "" }[key.toLowerCase()];
    if (answer === undefined && !STEPS[key]) return;
    event.preventDefault();
    if (answer !== undefined) this.answer(target, answer);
    const chips = this.all(".chips button:not([hidden])");
    this.focusChip(chips[chips.indexOf(target) + (STEPS[key] ?? (answer ? 1 : 0))] ?? target);
  }

  focusChip(chip) {
    for (const other of this.all(".chips button")) other.tabIndex = other === chip ? 0 : -1;
    chip.focus();
  }

  click(button) {
    const wanted = button.dataset.do;
    if (button.matches(".chips button")) {
      this.answer(button, NEXT_ANSWER[this.answers[button.name]] ?? "yes");
      this.focusChip(button);
    } else if (button.dataset.send) this.send(0, button.dataset.send);
    else if (wanted === "nothing-else") this.answerTheRest();
    else if (wanted === "next") this.startAgain();
    else {
      this.finishBox();
      this.waiting = wanted;
      this.showState();
    }
  }

  // Only the questions that are in view, so that none is answered before it was asked.
  answerTheRest() {
    for (const box of this.all("[data-otherwise]").filter((box) => !box.closest("[hidden]"))) {
      if (!this.answers[box.name]?.trim()) this.answers[box.name] = box.dataset.otherwise;
      this.fillBox(box);
    }
    this.send();
    this.root.querySelector("[data-do=copy]").focus({ preventScroll: true });
  }

  startAgain() {
    Object.assign(this, { answers: {}, typing: "", waiting: "" });
    this.fillBoxes();
    this.focusChip(this.all(".chips button")[0]);
    this.form.elements[0].focus();
    this.send();
  }

  async takeAway(what) {
    this.waiting = "";
    if (what !== "copy") {
      // From a hidden frame, so that nothing is saved or given an address.
      const frame = this.root.querySelector("iframe");
      frame.onload = () => frame.srcdoc && frame.contentWindow.print();
      frame.srcdoc = this.data[what];
      return;
    }
    try {
      await navigator.clipboard.writeText(this.data.note);
      this.showState("The note is copied.");
    } catch {
      this.root.querySelector("#working").open = true;
      getSelection().selectAllChildren(this.root.querySelector("pre"));
      this.showState("The note is selected: copy it.");
    }
  }
}
