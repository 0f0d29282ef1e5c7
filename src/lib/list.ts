type Absent = false | null | undefined | '' | 0;

/** The items that are there, so that a list can hold `condition && item`. */
export const compact = <Item>(items: readonly (Item | Absent)[]): Item[] => items.filter(Boolean) as Item[];

export const unique = <Item>(items: Iterable<Item>): Item[] => [...new Set(items)];

/** The last item for each key, in the order in which the keys first came. */
export const uniqueBy = <Item>(items: readonly Item[], keyOf: (item: Item) => unknown): Item[] => [
  ...new Map(items.map((item) => [keyOf(item), item])).values(),
];

export const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

/** What is left of `items` once each of `others` has taken one equal item away. */
export function without<Item>(items: readonly Item[], others: readonly Item[]): Item[] {
  const left = new Map<Item, number>();
  for (const item of others) left.set(item, (left.get(item) ?? 0) + 1);
  return items.filter((item) => {
    const times = left.get(item) ?? 0;
    left.set(item, times - 1);
    return times <= 0;
  });
}
