// A list of tabs, in which the arrow keys choose.

import { find } from "./dom.ts";

/** Each name has a tab `NAME-tab` and a panel `NAME-panel`. The first is chosen at the start. */
export function connectTabs<Name extends string>(names: Name[], chosen: (name: Name) => void): void {
  const choose = (name: Name): void => {
    for (const other of names) {
      const tab = find(`${other}-tab`);
      tab.ariaSelected = String(other === name);
      tab.tabIndex = other === name ? 0 : -1;
      find(`${other}-panel`).hidden = other !== name;
    }
    find(`${name}-tab`).focus();
    chosen(name);
  };

  names.forEach((name, place) => {
    const targets: Record<string, Name | undefined> = {
      ArrowLeft: names.at(place - 1),
      ArrowRight: names[(place + 1) % names.length],
      Home: names[0],
      End: names.at(-1),
    };
    find(`${name}-tab`).onclick = (): void => choose(name);
    find(`${name}-tab`).onkeydown = (event): void => {
      const target = targets[event.key];
      if (target === undefined) return;
      event.preventDefault();
      choose(target);
    };
  });
}
