import './sign-in.css';
import { type ReactNode, useActionState, useId } from 'react';
import { signIn } from './session.ts';

/** Stands in for the page, at the same URL, until there is a session. */
export function SignIn({ done }: { done(): void }): ReactNode {
  const id = useId();
  const [failure, submit, pending] = useActionState(async (_before: string | undefined, form: FormData) => {
    const failed = await signIn(String(form.get('token')).trim());
    if (!failed) done();
    return failed;
  }, undefined);
  return (
    <main className="sign-in">
      <title>Sign in · Freshet</title>
      <form className="card" action={submit}>
        <img src="icon.svg" alt="" />
        <h1>Sign in to Freshet</h1>
        <label htmlFor={`${id}-token`}>Token</label>
        <input
          id={`${id}-token`}
          className="input"
          name="token"
          type="password"
          autoComplete="current-password"
          aria-describedby={`${id}-note`}
          aria-invalid={failure !== undefined}
          required
          // biome-ignore lint/a11y/noAutofocus: it is all that this page asks for
          autoFocus
        />
        <p id={`${id}-note`} className="muted">
          The server's <code>FRESHET_READ_TOKEN</code> or <code>FRESHET_TOKEN</code>.
        </p>
        {failure && !pending && (
          <p className="failure" role="alert">
            {failure}
          </p>
        )}
        <button type="submit" className="button primary">
          Sign in
        </button>
      </form>
    </main>
  );
}
