// dap_client.js CONTROLLER DEBUGGEE SOURCES: drives the debug adapter with Microsoft's own client.
const assert = require("assert");
const fs = require("fs");
const path = require("path");
const { DebugClient } = require("@vscode/debugadapter-testsupport");

const [controller, debuggee, sources] = process.argv.slice(2);

async function session(work) {
  const client = new DebugClient("c2xx-sim", "--dap", "c2xx");
  client.defaultTimeout = 60000;
  await client.start();
  await work(client);
  await client.stop();
}

async function stopAfter(client, request, reason) {
  const [event] = await Promise.all([client.waitForEvent("stopped"), request()]);
  assert.equal(event.body.reason, reason);
  const { body } = await client.stackTraceRequest({ threadId: event.body.threadId });
  return { threadId: event.body.threadId, frames: body.stackFrames };
}

async function variables(client, variablesReference) {
  const { body } = await client.variablesRequest({ variablesReference });
  return Object.fromEntries(body.variables.map((variable) => [variable.name, variable]));
}

async function scope(client, frame, name) {
  const { body } = await client.scopesRequest({ frameId: frame.id });
  return body.scopes.find((it) => it.name === name).variablesReference;
}

async function stopsInATask(client) {
  await Promise.all([
    client.waitForEvent("initialized"),
    client.launch({ program: controller, cwd: sources, stimulus: "scenarios/normal_load.stim", args: ["--serial=none"] }),
  ]);
  await client.setFunctionBreakpointsRequest({ breakpoints: [{ name: "serial_put", hitCondition: "3" }] });
  const { threadId, frames } = await stopAfter(client, () => client.configurationDoneRequest(), "function breakpoint");
  const { threads } = (await client.threadsRequest()).body;
  assert(threads.length >= 4);
  assert.equal(frames.at(-1).name, threads.find((thread) => thread.id === threadId).name);
  assert.equal(frames[0].name, "serial_put");
  assert.equal(frames[0].source.path, path.join(sources, "serial.c"));
  assert.match((await variables(client, await scope(client, frames[0], "Locals"))).byte.value, /^\d+$/);
  for (const { id } of threads)
    assert((await client.stackTraceRequest({ threadId: id })).body.stackFrames.length);

  const peripherals = await variables(client, await scope(client, frames[0], "Peripherals"));
  assert.equal((await variables(client, peripherals.sci.variablesReference)).SCICCR.value, "0x7");
  await client.setFunctionBreakpointsRequest({ breakpoints: [] });
  await client.continueRequest({ threadId });
  await assert.rejects(client.nextRequest({ threadId }), /is running/);
  await stopAfter(client, () => client.pauseRequest({ threadId }), "pause");
}

async function stepsAndInspects(client) {
  const source = { path: debuggee.replace(/out$/, "c") };
  const lines = fs.readFileSync(source.path, "utf8").split("\n");
  const lineOf = (text) => lines.findIndex((line) => line.includes(text)) + 1;
  const evaluate = async (expression, frame) =>
    (await client.evaluateRequest({ expression, frameId: frame?.id, context: "repl" })).body;
  const threadId = 1;

  await client.hitBreakpoint({ program: debuggee }, { path: source.path, line: lineOf("= sum(") });
  let { frames } = await stopAfter(client, () => client.stepInRequest({ threadId }), "step");
  assert.deepEqual(frames.map((frame) => frame.name), ["sum", "main"]);
  const { body } = await client.setBreakpointsRequest({
    source, breakpoints: [{ line: lineOf("total += i"), condition: "i == 3" }, { line: 9999 }],
  });
  assert.deepEqual(body.breakpoints.map((point) => point.verified), [true, false]);
  ({ frames } = await stopAfter(client, () => client.continueRequest({ threadId }), "breakpoint"));

  const reference = await scope(client, frames[0], "Locals");
  const locals = await variables(client, reference);
  assert.deepEqual([locals.i.value, locals.total.value, locals.total.type], ["3", "3", "long"]);
  assert.equal((await variables(client, locals.range.variablesReference)).high.value, "4");
  await client.setVariableRequest({ variablesReference: reference, name: "total", value: "100000" });
  const memory = { memoryReference: locals.total.memoryReference, count: 4 };
  assert.equal(Buffer.from((await client.send("readMemory", memory)).body.data, "base64").readInt32LE(), 100000);
  await client.send("writeMemory", { ...memory, offset: 1, data: Buffer.from([0, 0]).toString("base64") });
  assert.equal((await evaluate("total", frames[0])).result, "160");
  assert.equal((await evaluate("range.low", frames[1])).result, "1");

  const here = frames[0].instructionPointerReference;
  const { instructions } = (await client.disassembleRequest({ memoryReference: here, instructionOffset: -200, instructionCount: 203 })).body;
  assert.deepEqual([instructions.length, instructions[200].address, instructions[200].line], [203, here, frames[0].line]);
  await client.send("setInstructionBreakpoints", { breakpoints: [{ instructionReference: instructions[202].address }] });
  await stopAfter(client, () => client.nextRequest({ threadId, granularity: "instruction" }), "step");
  await stopAfter(client, () => client.continueRequest({ threadId }), "instruction breakpoint");
  await client.send("setInstructionBreakpoints", { breakpoints: [] });
  ({ frames } = await stopAfter(client, () => client.stepOutRequest({ threadId }), "step"));
  assert.equal(frames[0].name, "main");

  const { dataId } = (await client.dataBreakpointInfoRequest({ variablesReference: await scope(client, frames[0], "Globals"), name: "result" })).body;
  await client.setDataBreakpointsRequest({ breakpoints: [{ dataId }] });
  await stopAfter(client, () => client.continueRequest({ threadId }), "data breakpoint");
  await client.setDataBreakpointsRequest({ breakpoints: [] });
  await stopAfter(client, () => evaluate("next"), "step");
  const [, exit] = await Promise.all([
    client.assertOutput("stdout", "167\n"), client.waitForEvent("exited"), client.waitForEvent("terminated"),
    client.continueRequest({ threadId }),
  ]);
  assert.equal(exit.body.exitCode, 7);
}

session(stopsInATask).then(() => session(stepsAndInspects)).then(() => process.exit(0), (error) => {
  console.error(error);
  process.exit(1);
});
