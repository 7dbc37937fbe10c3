import { isUtf8 } from 'node:buffer';
import { FreshetError } from '../../error.ts';
import type { Client, Reply } from '../poll/client.ts';
import { isObject, type JsonObject, jsonText, parseJson } from '../poll/json.ts';
import { Poller } from '../poll/poller.ts';
import { jsonRecords, type Records } from '../poll/records.ts';
import type { Source, SourceContext } from '../source-connector.ts';
import type { GbfsOptions } from './connector.ts';
import { chooseFeed, listedFeeds } from './discovery.ts';
import { asVersion2, lastUpdated, recordsOfFeed } from './versions.ts';

/** A system may move its feeds, so discovery is repeated this often, and after any failure. */
const rediscoverMs = 3_600_000;

export function pollGbfs(options: GbfsOptions, context: SourceContext): Source {
  const named = new URL(options.url);
  /** The feed's address, which may be the named one. */
  let found: { url: URL; at: number } | undefined;

  async function discover(client: Client): Promise<{ url: URL; reply?: Reply }> {
    const reply = await client.get(named);
    if (!reply) throw new FreshetError('failed', 'the reply is empty');
    const feeds = listedFeeds(documentOf(reply).data, options.language);
    return feeds ? { url: new URL(chooseFeed(feeds, options.feed, context.name), named) } : { url: named, reply };
  }

  function recordsOf(reply: Reply): Records {
    const document = documentOf(reply);
    const { columns } = context.schema;
    const reading = { language: options.language, columns };
    const records = recordsOfFeed(document.data).map((record) => asVersion2(record, reading));
    const identities = records.map(jsonText);
    if (!columns.some(({ name }) => name.toLowerCase() === 'last_updated')) return jsonRecords(identities);
    // The feed's own time changes with every reply, so it does not make a record new.
    const updated = asVersion2({ last_updated: lastUpdated(document) }, reading) as JsonObject;
    const lines = records.map((record) => jsonText(isObject(record) ? { ...updated, ...record } : record));
    return jsonRecords(lines, context.mirror ? lines : identities);
  }

  return new Poller(options, context, async (client, conditions) => {
    const now = context.clock.now();
    const known = found && now - found.at < rediscoverMs ? found : undefined;
    found = undefined;
    const discovered = known ? { url: known.url } : await discover(client);
    const reply = discovered.reply ?? (await client.get(discovered.url, conditions));
    const answer = reply && { records: recordsOf(reply), conditions: reply.conditions };
    found = known ?? { url: discovered.url, at: now };
    return answer;
  });
}

export function documentOf(reply: Reply): JsonObject & { data: JsonObject } {
  if (!isUtf8(reply.body)) throw new FreshetError('invalid', 'the reply is not UTF-8, which GBFS requires');
  const document = parseJson(new TextDecoder().decode(reply.body));
  if (isObject(document) && isObject(document.data)) return { ...document, data: document.data };
  throw new FreshetError('invalid', "the reply is not GBFS, since it has no 'data'", {
    hint: "For other JSON, use connector = 'poll'.",
  });
}
