// Light and dark: the system's choice until the button is pressed, and from then on the reader's.

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
const THEME_KEY = "trackscore-theme";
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

// A sandboxed frame, as on a CI server's page of artifacts, has no storage and throws when asked for it.
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

byId("theme").onclick = () => {
  const theme = isDark() ? "light" : "dark";
  document.documentElement.dataset.theme = theme;
  withStorage((storage) => storage.setItem(THEME_KEY, theme));
  themeChanged();
};
document.documentElement.dataset.theme = withStorage((storage) => storage.getItem(THEME_KEY)) ?? "";
systemIsDark.onchange = themeChanged;
themeChanged();
