// The address holds every choice, so Back, Forward and reloading show what the menus say.
let choice;
const all = (selector) => [...document.querySelectorAll(selector)];
const menus = all("header select");
const showMatrix = document.getElementById("explorer") ? explorer(choose) : () => {};

function show() {
  const chosen = {};
  for (const menu of menus) {
    const names = [...menu.options].map((option) => option.value);
    menu.selectedIndex = Math.max(0, names.indexOf(choice.get(menu.id)));
    chosen[menu.id] = menu.value;
  }
  for (const part of all("[data-recipe]")) {
    part.hidden = Object.entries(part.dataset).some(([key, name]) => chosen[key] !== name);
  }
  for (const name of all("#printed-group")) name.textContent = chosen.group;
  showMatrix({ ...Object.fromEntries(choice), ...chosen });
}

function showAddress() {
  choice = new URLSearchParams(location.search);
  show();
}

// `remember` is "pushState" for a step that Back undoes, "replaceState", or nothing in mid-gesture.
function choose(changes, remember) {
  for (const [key, value] of Object.entries(changes)) choice.set(key, value);
  show();
  if (remember) history[remember](null, "", `?${choice}${location.hash}`);
}

for (const menu of menus) {
  menu.addEventListener("change", () => choose({ [menu.id]: menu.value }, "pushState"));
}
addEventListener("popstate", showAddress);
addEventListener("pageshow", showAddress);
showAddress();

// An image is in the file once, so its link takes it only when it is wanted.
for (const link of all(".save.image")) {
  link.addEventListener("click", () => (link.href = link.closest("figure").querySelector("img").src));
}

// A table that is too wide first closes up, then wraps its intervals, and last lists each row's
// cells under their headings. A figure keeps its size, and says that it scrolls.
function fit(box) {
  const tooWide = () => box.scrollWidth > box.clientWidth;
  const steps = box.matches(".fit") ? ["small", "tight", "stacked"] : ["cut"];
  box.classList.remove(...steps);
  for (const step of steps) box.classList.toggle(step, tooWide());
}
const fitter = new ResizeObserver((entries) => {
  requestAnimationFrame(() => entries.forEach(({ target }) => fit(target)));
});
all(".fit, .scroll").forEach((box) => fitter.observe(box));

const header = document.querySelector("header");
new ResizeObserver(() => {
  document.documentElement.style.setProperty("--header", `${header.offsetHeight}px`);
}).observe(header);

// A link to a folded figure or table, such as #table-5, opens it.
function unfoldTarget() {
  const target = document.getElementById(location.hash.slice(1));
  if (target instanceof HTMLDetailsElement) target.open = true;
}
addEventListener("hashchange", unfoldTarget);
unfoldTarget();

const folded = [];
addEventListener("beforeprint", () => {
  folded.push(...all("details:not([open])"));
  folded.forEach((details) => (details.open = true));
});
addEventListener("afterprint", () => folded.splice(0).forEach((details) => (details.open = false)));
