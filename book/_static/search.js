// Sphinx ranks a function's name above any prose. In a book the API comes last, and of two pages
// that match equally well the chapter comes first.
document.addEventListener("DOMContentLoaded", () => {
  if (!window.Scorer) return; // only the page of results has one
  Scorer.score = ([page, , , , score]) => {
    if (page === "book/manual/api") return score / 1000;
    return page.startsWith("book/chapters/") ? score + 0.5 : score;
  };
});
