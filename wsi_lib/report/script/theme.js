// The page is light or dark as the system is, until the reader chooses.

export function startTheme(control) {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const root = document.documentElement;
  const isDark = () => (root.dataset.theme ? root.dataset.theme === "dark" : system.matches);
  control.onclick = () => {
    root.dataset.theme = isDark() ? "light" : "dark";
    control.ariaPressed = isDark();
    withStorage(() => localStorage.setItem("wsi-theme", root.dataset.theme));
  };
  withStorage(() =>
    Object.assign(root.dataset, { theme: localStorage.getItem("wsi-theme") ?? "" }),
  );
  control.ariaPressed = isDark();
}

function withStorage(action) {
  try {
    action();
  } catch {
    // The browser forbids storage, so the choice lasts until the page is closed.
  }
}
