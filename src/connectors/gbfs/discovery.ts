import { FreshetError } from '../../error.ts';
import { isObject, type JsonObject } from '../poll/json.ts';

/** The addresses that a discovery file lists, by name. Before version 3 there is a list for each language. */
export function listedFeeds(data: JsonObject, language: string | undefined): Map<string, string> | undefined {
  const lists = [data, data[language ?? ''], ...Object.values(data)];
  const feeds = lists.map((list) => isObject(list) && list.feeds).find(Array.isArray);
  return feeds && new Map(feeds.filter(isObject).map(({ name, url }) => [feedName(String(name)), String(url)]));
}

/** Without `feed`, a stream or table that has a feed's name gets that feed. */
export function chooseFeed(feeds: Map<string, string>, feed: string | undefined, inputName: string): string {
  const url = feeds.get(feedName(feed ?? inputName));
  if (url) return url;
  throw new FreshetError('invalid', feed ? `the system has no feed '${feed}'` : 'it lists feeds, and none is chosen', {
    hint: `Set 'feed' to one of ${[...feeds.keys()].filter((name) => name !== 'gbfs').join(', ')}.`,
  });
}

function feedName(name: string): string {
  const plain = name.toLowerCase().replace(/\.json$/, '');
  return plain === 'vehicle_status' ? 'free_bike_status' : plain;
}
