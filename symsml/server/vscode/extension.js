// Starts `symsml server`, which does all the work.
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

const LANGUAGES = ["latex", "tex", "markdown", "mdx", "quarto", "rmd"];
const DOCUMENTS = [
  ...LANGUAGES.flatMap((language) => [{ scheme: "file", language }, { scheme: "untitled", language }]),
  // VS Code knows these languages only if another extension tells it of them.
  { scheme: "file", pattern: "**/*.{qmd,Rmd,rmd,mdx,myst}" },
];

let client;

async function start() {
  const command = vscode.workspace.getConfiguration("symsml").get("path");
  client = new LanguageClient("symsml", "symsml", { command, args: ["server"] }, { documentSelector: DOCUMENTS });
  try {
    await client.start();
  } catch {
    vscode.window.showErrorMessage(
      `"${command} server" did not start. Install symsml with its extra "server", and set symsml.path to the program.`,
    );
  }
}

async function stop() {
  if (client?.isRunning()) await client.stop();
}

async function restart() {
  await stop();
  await start();
}

exports.activate = (context) => {
  context.subscriptions.push(
    vscode.commands.registerCommand("symsml.restart", restart),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("symsml.path") && restart()),
  );
  return start();
};

exports.deactivate = stop;
