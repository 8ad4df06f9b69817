// The conformance suite sends no token, so this adds one and changes nothing else. Prints its port.
import { createServer, request } from "node:http";

const server = createServer((incoming, outgoing) => {
  const headers = { ...incoming.headers, authorization: `Bearer ${process.env.ENGRAM_TOKEN}` };
  const onward = request(`${process.env.ENGRAM_URL}/mcp`, { method: incoming.method, headers }, (reply) => {
    reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers));
  });
  incoming.pipe(onward.on("error", () => outgoing.destroy()));
});
server.listen(0, "127.0.0.1", () => console.log(server.address().port));
