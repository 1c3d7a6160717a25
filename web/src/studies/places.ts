// Where the cursor was in the chapters that were last looked at, and which side was at the bottom.
import type { Color } from '../api/types';
import { recall, remember } from '../common/storage';

const NAME = 'study-places-1'; // with the version of the format
const MAX_PLACES = 200;

export interface Place {
  study: string;
  chapter: string;
  moves: string; // parted by spaces
  bottom?: Color; // if the board was flipped
}

const places = (): Place[] => recall<Place[]>(NAME) ?? [];

// Without a chapter, that of the one last shown.
export const recallPlace = (study: string, chapter?: string): Place | undefined =>
  places().find((place) => place.study === study && (!chapter || place.chapter === chapter));

export function rememberPlace(place: Place): void {
  const { study, chapter } = place;
  const others = places().filter((other) => other.study !== study || other.chapter !== chapter);
  remember(NAME, [place, ...others].slice(0, MAX_PLACES));
}

// That of this entry in the tab's history, after a reload or Back.
export const placeInHistory = (): Place | undefined =>
  typeof history.state === 'string' ? (JSON.parse(history.state) as Place) : undefined;
