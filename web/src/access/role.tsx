import type { ReactNode } from 'react';
import { useStore } from '../live/hooks.ts';
import { usePage } from '../page.ts';
import { signOut } from './session.ts';

/** Whether the session may run SQL and read rejects. */
export function useAdmin(): boolean {
  return useStore(usePage().project, ({ info }) => info?.role === 'admin');
}

export function AdminOnly({ children }: { children: ReactNode }): ReactNode {
  return useAdmin() && children;
}

/** A link from elsewhere may lead to a page that has no tab. */
export function AdminPage({ children }: { children: ReactNode }): ReactNode {
  return useAdmin() ? children : <p className="vacant">A read token does not open this page.</p>;
}

export function SignOut(): ReactNode {
  const signedIn = useStore(usePage().project, ({ info }) => info?.signedIn);
  return (
    signedIn && (
      <button type="button" className="button quiet" onClick={signOut}>
        Sign out
      </button>
    )
  );
}
