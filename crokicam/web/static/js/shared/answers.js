// In a shared page this takes the place of api.js. There is no server: every answer came with the page.

export const answers = JSON.parse(document.getElementById("answers").textContent);

export const request = async (_method, path) => answers[path];
