// A certified OpenID provider with CIBA, on loopback: `node provider.js PORT CLIENT SECRET USER`.
// The test plays the phone: GET /phone lists the pushes, and POST /phone/N/approve or /deny answers.

import Provider, { errors } from "oidc-provider";

const [port, clientId, secret, user] = process.argv.slice(2);
const issuer = `http://127.0.0.1:${port}`;
const pushes = [];

const provider = new Provider(issuer, {
  clients: [
    {
      client_id: clientId,
      client_secret: secret,
      token_endpoint_auth_method: "client_secret_post",
      grant_types: ["urn:openid:params:grant-type:ciba"],
      backchannel_token_delivery_mode: "poll",
      response_types: [],
      redirect_uris: [],
    },
  ],
  findAccount: (_, id) => (id === user ? { accountId: id, claims: () => ({ sub: id }) } : undefined),
  features: {
    devInteractions: { enabled: false },
    ciba: {
      enabled: true,
      deliveryModes: ["poll"],
      processLoginHint(_, text) {
        const hint = JSON.parse(text);
        return hint.format === "iss_sub" && hint.iss === issuer ? hint.sub : undefined;
      },
      validateBindingMessage() {},
      validateRequestContext() {},
      verifyUserCode() {},
      triggerAuthenticationDevice: (_, request) => void pushes.push(request),
    },
  },
});

async function grant() {
  const granted = new provider.Grant({ clientId, accountId: user });
  granted.addOIDCScope("openid");
  await granted.save();
  return granted;
}

provider.use(async (context, next) => {
  const [, route, number, answer] = context.path.split("/");
  if (route !== "phone") return next();
  if (answer) {
    await provider.backchannelResult(pushes[number], answer === "approve" ? await grant() : new errors.AccessDenied());
  }
  context.body = pushes.map((push) => push.params.binding_message);
});

provider.listen(Number(port), "127.0.0.1");
