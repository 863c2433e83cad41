#pragma once

// The files that every documentation site has. A page at a `file:` address can fetch nothing, so
// the search index is a script too: it defines `entries`, as pairs of a path and an address.

#include <string_view>

namespace sprout::driver::doc {

inline constexpr std::string_view kSiteStyle = R"(:root { color-scheme: light dark; }
body { font: 16px/1.5 system-ui, sans-serif; max-width: 56rem; margin: 0 auto; padding: 1rem; }
a { color: light-dark(#1b6b34, #7fd69a); text-decoration: none; }
a:hover, a:focus { text-decoration: underline; }
nav { display: flex; flex-wrap: wrap; gap: 1rem; justify-content: space-between; }
input { font: inherit; padding: 0.2rem 0.5rem; width: 18rem; max-width: 100%; }
h1 small { font-weight: normal; opacity: 0.7; }
h2 { border-bottom: 1px solid #8884; }
code, pre { font-family: ui-monospace, monospace; font-size: 0.95em; }
pre, .signature { background: #8881; border-radius: 4px; padding: 0.4rem 0.6rem; }
pre { overflow-x: auto; }
.signature { display: block; margin: 0.6rem 0; overflow-wrap: anywhere; }
.comment, section section { margin-left: 1.5rem; }
section:target > .signature { background: #fc04; }
td { padding: 0.1rem 1.5rem 0.1rem 0; vertical-align: top; }
td p { margin: 0; }
#search-results:empty { display: none; }
)";

inline constexpr std::string_view kSearchScript = R"(
const box = document.getElementById("search-box");
const results = document.getElementById("search-results");
box.addEventListener("input", () => {
  const wanted = box.value.trim().toLowerCase();
  const nameOf = (path) => path.toLowerCase().split("::").pop();
  const rank = ([path]) => (nameOf(path) === wanted ? 0 : nameOf(path).includes(wanted) ? 1 : 2);
  const found = entries.filter(([path]) => wanted && path.toLowerCase().includes(wanted));
  found.sort((a, b) => rank(a) - rank(b));
  results.replaceChildren(...found.slice(0, 50).map(([path, address]) => {
    const item = document.createElement("li");
    item.append(Object.assign(document.createElement("a"), { href: address, textContent: path }));
    return item;
  }));
  if (wanted && found.length === 0) results.append("Nothing has that name.");
});
box.addEventListener("keydown", (event) => {
  if (event.key === "Enter") results.querySelector("a")?.click();
});
)";

}  // namespace sprout::driver::doc
