// The ranking of search results. The parameters of C and C++ functions would crowd out the rest, so they come last.
var Scorer = {
  score: ([, , , description, score]) => (description?.includes("parameter") ? score - 100 : score),
  objNameMatch: 20,
  objPartialMatch: 5,
  objPrio: {},
  objPrioDefault: 0,
  title: 15,
  partialTitle: 7,
  term: 5,
  partialTerm: 2,
};
