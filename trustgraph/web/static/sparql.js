// The SPARQL page: run the query, and show or download its answer.
"use strict";

const SHOWN_ROWS = 500;
const SHOWN_CHARACTERS = 200000;
const [editor, outcome, answer] = ["editor", "outcome", "answer"].map((id) =>
  document.getElementById(id),
);

function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

function cell(term) {
  if (term?.type !== "uri") return element("td", {}, term?.value ?? "");
  const href = `/resource?${new URLSearchParams({ iri: term.value })}`;
  const text = term.value.split(/[/#]/).findLast(Boolean);
  return element("td", {}, element("a", { href, title: term.value }, text));
}

function table({ head, results }) {
  const row = (cells) => element("tr", {}, ...cells);
  const shown = results.bindings.slice(0, SHOWN_ROWS);
  return element(
    "table",
    {},
    row(head.vars.map((name) => element("th", {}, name))),
    ...shown.map((terms) => row(head.vars.map((name) => cell(terms[name])))),
  );
}

// Returns what to say of the answer.
async function present(response) {
  const isGraph = response.headers.get("Content-Type").includes("turtle");
  const found = await (isGraph ? response.text() : response.json());
  const cut = "Only the start is shown: download it for the rest.";
  answer.hidden = false;
  if (isGraph || "boolean" in found) {
    const text = isGraph ? found : String(found.boolean);
    answer.replaceChildren(element("pre", {}, text.slice(0, SHOWN_CHARACTERS)));
    return text.length > SHOWN_CHARACTERS ? cut : "";
  }
  answer.replaceChildren(table(found));
  const count = found.results.bindings.length;
  return `${count.toLocaleString("en")} ${count === 1 ? "row" : "rows"}. ${count > SHOWN_ROWS ? cut : ""}`;
}

async function download(response) {
  const file = await response.blob();
  const name = file.type.includes("turtle") ? "result.ttl" : "result.tsv";
  element("a", { href: URL.createObjectURL(file), download: name }).click();
  return "";
}

editor.addEventListener("submit", async (event) => {
  event.preventDefault();
  const isDownload = event.submitter?.name === "download";
  // In TSV, text is quoted, so that a spreadsheet does not take it for a formula.
  const rows = isDownload ? "text/tab-separated-values" : "application/sparql-results+json";
  complain("");
  outcome.textContent = "Running…";
  answer.hidden ||= !isDownload;
  try {
    const response = await fetch("/sparql", {
      method: "POST",
      headers: { "Content-Type": "application/sparql-query", Accept: `${rows}, text/turtle` },
      body: editor.elements.query.value,
    });
    if (!response.ok) throw new Error((await response.json()).detail);
    outcome.textContent = await (isDownload ? download : present)(response);
  } catch (error) {
    outcome.textContent = "";
    complain(error.message);
  }
});

editor.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) editor.requestSubmit();
});
