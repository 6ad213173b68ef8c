// Ratings of replies on DSH 0.1, which keeps them in a file beside the logs and sends them nowhere.

interface Rating {
  messageId: string
  rating: string
  note?: string
}

export interface Ratings {
  list(request: { sessionId: string }): Promise<{ value?: { items: Rating[] } }>
  /** Declines a rating of a reply that the session does not hold. */
  put(request: Rating & { sessionId: string; ifVersion: null }): Promise<unknown>
}

export async function copyRatings(ratings: Ratings | undefined, from: string, to: string): Promise<void> {
  const items = (await ratings?.list({ sessionId: from }))?.value?.items ?? []
  for (const { messageId, rating, note } of items)
    await ratings?.put({ sessionId: to, messageId, rating, note, ifVersion: null })
}
