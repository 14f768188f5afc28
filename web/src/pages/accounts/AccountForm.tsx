import type { Schemas } from "cometmq";
import { refuseExisting } from "../../lib/create";
import type { Fields } from "../../lib/fields";
import { api, storeCredentials } from "../../lib/server";
import { identity } from "../../lib/session";
import { FormDialog } from "../../ui/dialog";
import { Checkbox, Input, Row } from "../../ui/form";

type Permission = Schemas["Permission"];

const topicPerms: Record<Permission, string> = { DENY: "No access", PUB: "Send", SUB: "Read", "PUB|SUB": "Send and read" };
const groupPerms: Record<Permission, string> = { DENY: "No access", SUB: "Consume", PUB: "PUB", "PUB|SUB": "PUB|SUB" };

const lines = (perms: Record<string, Permission> = {}) => Object.entries(perms).map(([name, perm]) => `${name}=${perm}`).join("\n");

/** Creates an account, or edits the one given. The server checks the permissions' names. */
export function AccountForm({ account }: { account?: Schemas["Account"] }) {
  const save = async (fields: Fields) => {
    const key = account?.key ?? fields.text("key") ?? "";
    const secret = fields.exact("secret") || undefined;
    const body = {
      secret,
      admin: fields.checked("admin"),
      topicPerms: fields.pairs("topics") as Record<string, Permission>,
      groupPerms: fields.pairs("groups") as Record<string, Permission>,
      defaultTopicPerm: fields.text("otherTopics") as Permission,
      defaultGroupPerm: fields.text("otherGroups") as Permission,
      addresses: fields.list("addresses", /\s+/),
    };
    if (!account) await refuseExisting(api.getAccount({ key }), `the account ${key}`);
    await api.putAccount({ key, body });
    if (secret && key === identity()?.account?.key) storeCredentials(`${key}:${secret}`);
    return `${account ? "Saved" : "Created"} ${key}`;
  };

  return (
    <FormDialog title={account ? `Edit ${account.key}` : "Create an account"} action={account ? "Save" : "Create"} run={save}>
      <Row>
        {!account && <Input label="Key" name="key" required />}
        <Input label="Secret" name="secret" type="password" autocomplete="new-password" required={!account} placeholder={account && "Unchanged"} />
      </Row>
      <Checkbox label="Admin" name="admin" initial={account?.admin} hint="May change topics, groups, accounts and settings." />
      <Row>
        <Input label="Topics" name="topics" rows={3} initial={lines(account?.topicPerms)} placeholder="orders*=PUB|SUB" hint="PUB, SUB, PUB|SUB or DENY" />
        <Input label="Groups" name="groups" rows={3} initial={lines(account?.groupPerms)} placeholder="billing=SUB" hint="One to a line; * is any text" />
      </Row>
      <Row>
        <Input label="Other topics" name="otherTopics" options={topicPerms} initial={account?.defaultTopicPerm} />
        <Input label="Other groups" name="otherGroups" options={groupPerms} initial={account?.defaultGroupPerm} />
      </Row>
      <Input label="Addresses" name="addresses" initial={account?.addresses.join(" ")} placeholder="Anywhere" hint="IP addresses or CIDR blocks, with spaces between" />
    </FormDialog>
  );
}
