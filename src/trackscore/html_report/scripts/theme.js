// Light and dark: the system's choice until the button is pressed.

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
const resolvedColours = new Map();

// A canvas cannot read CSS variables, so an element resolves them.
function colour(name) {
  if (!resolvedColours.has(name)) {
    const probe = document.body.appendChild(element("i", {}));
    probe.style.color = `var(--${name})`;
    resolvedColours.set(name, getComputedStyle(probe).color);
    probe.remove();
  }
  return resolvedColours.get(name);
}

function isDark() {
  const chosen = document.documentElement.dataset.theme;
  return chosen ? chosen === "dark" : systemIsDark.matches;
}

function themeChanged() {
  resolvedColours.clear();
  byId("theme").textContent = isDark() ? "Light" : "Dark";
  dispatchEvent(new Event("themechange"));
}

byId("theme").onclick = () => {
  document.documentElement.dataset.theme = isDark() ? "light" : "dark";
  themeChanged();
};
systemIsDark.onchange = themeChanged;
themeChanged();
