// What the user has chosen so far. It outlasts a reload, and so a change of language.
const NAME = `wenheng ${location.search}`;

// `dropped` waits for a task. `drafts` has an order for each task, and `orders` that of each job.
// `places` says where in each job's report the user is.
export const state = JSON.parse(sessionStorage.getItem(NAME)) ?? { dropped: null, drafts: {}, orders: {}, places: {} };

addEventListener("pagehide", () => sessionStorage.setItem(NAME, JSON.stringify(state)));
