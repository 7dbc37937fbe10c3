title: History
description: Seven New York days, for all birds or for the species and families that match the search.
position: 2
controls:
  bird: { type: search, from: names, column: name, label: Bird or family }
panels:
  - {
      type: bars,
      title: Sightings and unique birds,
      from: history,
      x: day,
      y: [sightings, unique_birds],
      stacked: false,
      width: 8,
    }
  - { type: table, title: By day, from: history, order: -day, width: 4 }
  - { type: table, title: By family, from: by_family, click: { bird: family }, width: 6, height: 5 }
  - {
      type: table,
      title: By name,
      from: by_name,
      columns: [day, name, sightings, unique_birds],
      click: { bird: name },
      width: 6,
      height: 5,
    }
