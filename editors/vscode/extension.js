// @ts-check
"use strict";

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @param {vscode.ExtensionContext} context */
exports.activate = async (context) => {
  const settings = vscode.workspace.getConfiguration("sprout");
  const files = vscode.workspace.createFileSystemWatcher("**/*.{spr,sprlib}");
  const client = new LanguageClient(
    "sprout",
    "Sprout",
    { command: settings.get("command", "sprout"), args: ["lsp", ...settings.get("options", [])] },
    { documentSelector: [{ language: "sprout" }], synchronize: { fileEvents: files } },
  );
  context.subscriptions.push(files, client);
  await client.start();
};
