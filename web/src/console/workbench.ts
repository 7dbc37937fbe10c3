import type { RelationInfo } from '../../../src/api.ts';
import type { Page } from '../page.ts';
import { Editor } from './editor.ts';
import { SqlLink } from './link.ts';
import { Runner } from './runner.ts';
import { requiredParameters, rowsTemplate } from './templates.ts';

/** Ties the editor to the URL and to the server. Only a click or a key runs a query: a link never does. */
export class Workbench {
  readonly runner = new Runner();
  readonly editor: Editor;
  readonly #link: SqlLink;

  constructor({ address, project }: Pick<Page, 'address' | 'project'>) {
    this.editor = new Editor(address.get().get('sql') ?? '', {
      relations: () => project.get().info?.relations ?? [],
      run: () => this.run(),
    });
    this.#link = new SqlLink(address, this.editor);
    this.runner.listen(() => {
      const { running, outcome } = this.runner.get();
      const current = !running && outcome?.kind === 'mistake' && outcome.sql === this.editor.get();
      this.editor.mark(current ? outcome.mistake.position : undefined);
    });
  }

  run(): void {
    const sql = this.editor.get();
    if (!sql.trim()) return;
    this.#link.keep();
    void this.runner.run(sql);
  }

  /** A query with parameters waits for their values. */
  show(relation: RelationInfo): void {
    // Back then returns to what was being written.
    this.#link.keep();
    this.editor.fill(rowsTemplate(relation));
    if (requiredParameters(relation).length > 0) this.editor.focus();
    else this.run();
  }

  close(): void {
    this.runner.cancel();
    this.#link.close();
    this.editor.destroy();
  }
}
