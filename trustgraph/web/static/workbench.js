// Keys, and forms that change the page in place. Every page also works without this file.
"use strict";

const main = document.querySelector("main");
const problem = document.querySelector("#problem");
let isBusy = false;
let refreshing;

function complain(message) {
  problem.textContent = message;
  problem.hidden = !message;
}

async function load(address, options = {}) {
  const response = await fetch(address, { ...options, headers: { Accept: "text/html" } });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  return { response, page };
}

function show(page) {
  for (const part of ["main", ".masthead"]) {
    document.querySelector(part).replaceChildren(...page.querySelector(part).childNodes);
  }
  document.title = page.title;
  prepare();
}

async function send(form, submitter) {
  isBusy = true;
  main.setAttribute("aria-busy", "true");
  try {
    const address = submitter?.getAttribute("formaction") ?? form.getAttribute("action");
    const data = new FormData(form, submitter);
    const body = form.enctype === "multipart/form-data" ? data : new URLSearchParams(data);
    const { response, page } = await load(address, { method: "POST", body });
    if (!response.ok) {
      complain(page.querySelector("[data-problem]")?.textContent ?? response.statusText);
      return;
    }
    complain("");
    if (response.redirected) history.replaceState(null, "", response.url);
    show(page);
    main.focus({ preventScroll: true });
    scrollTo(0, 0);
    const said = main.querySelectorAll("[data-say], .claim");
    document.querySelector("#spoken").textContent = [...said].map((one) => one.innerText).join(". ");
  } catch {
    complain("The server did not answer, so this may not be saved. Try again once it is back.");
  } finally {
    isBusy = false;
    main.removeAttribute("aria-busy");
  }
}

function fitRegions(image) {
  const figure = image.closest("figure");
  figure.classList.toggle("broken", !image.naturalWidth);
  if (!image.naturalWidth) return;
  for (const region of figure.querySelectorAll(".unfitted")) {
    region.setAttribute("viewBox", `0 0 ${image.naturalWidth} ${image.naturalHeight}`);
    region.classList.remove("unfitted");
  }
}

function prepare() {
  for (const image of main.querySelectorAll(".picture img")) {
    image.onload = image.onerror = () => fitRegions(image);
    if (image.complete) fitRegions(image);
  }
  const tab = document.querySelector(".masthead [aria-current]");
  tab?.parentElement.scrollTo(tab.offsetLeft - innerWidth / 2, 0);
  prepareRating();
  clearTimeout(refreshing);
  if (main.querySelector("[data-refresh]")) refreshing = setTimeout(refresh, 1000);
}

async function refresh() {
  const { page } = await load(location.href);
  // While the work goes on, the page stays as it is, and so does the focus.
  if (page.querySelector("[data-refresh]") && !page.querySelector(".notice.bad")) prepare();
  else show(page);
}

// A rating is typed as its codes, one criterion after the other: C F B, or just I.
const criteria = () => [...main.querySelectorAll(".rating fieldset")];

function prepareRating(turn = 0) {
  const [first, ...others] = criteria();
  const needsOthers = first?.querySelector(":checked")?.value === "C";
  for (const other of others) other.disabled = !needsOthers;
  criteria().forEach((criterion, index) => criterion.classList.toggle("turn", index === turn));
}

function typeCode(code) {
  const turn = criteria().findIndex((criterion) => criterion.matches(".turn"));
  const options = criteria()[turn]?.querySelectorAll("input") ?? [];
  const option = [...options].find((one) => one.value === code);
  if (!option) return false;
  option.checked = true;
  prepareRating(turn + 1);
  if (criteria()[turn + 1]?.disabled ?? true) {
    prepareRating(0);
    option.form.requestSubmit();
  }
  return true;
}

document.addEventListener("submit", (event) => {
  if (!event.target.matches("[data-swap]")) return;
  event.preventDefault();
  if (!isBusy) send(event.target, event.submitter);
});

document.addEventListener("change", ({ target }) => {
  if (target.matches("[role=search] select")) target.form.requestSubmit();
  if (target.matches(".rating [type=radio]")) {
    prepareRating((criteria().indexOf(target.closest("fieldset")) + 1) % criteria().length);
    if (main.querySelector(".turn:disabled")) prepareRating(0);
  }
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") {
    complain("");
    main.focus({ preventScroll: true });
    prepareRating();
  }
  // A key that is held down or pressed early must not judge an item that nobody has seen.
  if (isBusy || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches("input:not([type=radio]), textarea, select")) return;
  const control = main.querySelector(`[data-key="${CSS.escape(event.key.toLowerCase())}"]`);
  if (control?.matches("input")) control.select();
  else control?.click();
  if (control || typeCode(event.key.toUpperCase())) event.preventDefault();
});

prepare();
