import { useLayoutEffect } from "preact/hooks";
import logo from "../icon.svg";
import { signIn } from "../lib/session";
import { Input, useSubmit } from "../ui/form";
import { Failure } from "../ui/states";

export function SignIn() {
  const { busy, error, onSubmit } = useSubmit((fields) => signIn(`${fields.text("key")}:${fields.exact("secret")}`));
  useLayoutEffect(() => {
    document.title = "Sign in · CometMQ";
    document.querySelector("input")?.focus();
  }, []);
  return (
    <main class="gate">
      <form class="card form" onSubmit={onSubmit}>
        <h1 class="brand"><img src={logo} alt="" width={32} height={32} />Sign in to CometMQ</h1>
        <Input label="Account key" name="key" autocomplete="username" required />
        <Input label="Secret" name="secret" type="password" autocomplete="current-password" required />
        {error !== undefined && <Failure error={error} />}
        <button type="submit" class="primary" aria-disabled={busy}>Sign in</button>
      </form>
    </main>
  );
}
