// Switches between light and dark. Until then the page follows the system.
{
  const toggle = () => {
    const { dataset } = document.documentElement;
    const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    dataset.theme = isDark ? "light" : "dark";
  };
  document.getElementById("theme")?.addEventListener("click", toggle);
  addEventListener("keydown", (event) => {
    const isTyping = event.target instanceof HTMLInputElement && event.target.type !== "range";
    if (event.key === "t" && !event.ctrlKey && !event.metaKey && !event.altKey && !isTyping) toggle();
  });
}
