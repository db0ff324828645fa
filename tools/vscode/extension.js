// Tells VS Code how to start the debug adapter, which is the simulator itself.
const vscode = require("vscode");

exports.activate = (context) => {
  context.subscriptions.push(
    vscode.debug.registerDebugAdapterDescriptorFactory("c2xx", {
      createDebugAdapterDescriptor: (session) =>
        new vscode.DebugAdapterExecutable(session.configuration.simulator || "c2xx-sim", ["--dap"]),
    }),
  );
};
