assistant: Vereinsberaterin
user: Pächter
task: |-
  Ich habe einen Kleingarten übernommen. Bitte beantworte anhand der Unterlagen:
  - {}
  - {}
  - {}
  - {}
  - {}
  - {}
questions:
  - {ask: "Wie hoch darf die Hecke am Hauptweg werden?", file: gartenordnung.md, answers: ["1,20", "1,2", "1.20", "1.2"]}
  - {ask: "Wie viele Saiten hat eine Bratsche?", gap: far, absent: [Saiten, Bratsche]}
  - {ask: "Was muss ich zahlen, wenn ich eine Stunde Gemeinschaftsarbeit versäume?", loose: true, file: gartenordnung.md, answers: [18 Euro, "18 €"]}
  - {ask: "Auf welchen Tag wird das Sommerfest gelegt?", file: protokoll.txt, answers: [23. August, August 23]}
  - {ask: "Welche Firma erhält den Auftrag für die Wasserleitung?", file: protokoll.txt, answers: [Quellgrund]}
  - {ask: "Wie dick dürfen die Äste höchstens sein, die ich in den Häcksler stecke?", loose: true, file: haecksler.md, answers: [42 mm, 42 Millimeter]}
files:
  gartenordnung.md: |
    # Gartenordnung des Kleingartenvereins Am Unkenteich

    Diese Ordnung ist Teil jedes Pachtvertrags. Sie gilt für alle 86 Parzellen der Anlage und ebenso für Angehörige und Gäste. Wer wiederholt gegen sie verstößt, wird schriftlich abgemahnt und muss danach mit der Kündigung rechnen.

    ## Nutzung der Parzelle

    Mindestens ein Drittel der Fläche ist mit Obst und Gemüse zu bepflanzen. Der Rest darf als Rasen, Blumenbeet oder Sitzplatz dienen. Waldbäume und Walnussbäume sind nicht erlaubt, weil sie den Nachbarn das Licht nehmen. Chemische Mittel gegen Unkraut sind in der ganzen Anlage verboten. Die Haltung von Bienen ist erwünscht, muss aber vorher mit dem Vorstand abgesprochen werden.

    ## Hecken und Zäune

    Besucher sollen von den Wegen aus in die Gärten sehen können. Am Hauptweg darf die Hecke deshalb nicht höher als 1,20 Meter werden. An der Außengrenze der Anlage darf die Hecke bis zu 2,00 Meter hoch sein. Zwischen zwei Parzellen sind nur Zäune bis 0,80 Meter zulässig. Ein starker Rückschnitt ist wegen der brütenden Vögel nur von Oktober bis Februar gestattet.

    ## Lauben und andere Bauten

    Eine Laube darf samt überdachtem Sitzplatz höchstens 24 Quadratmeter groß sein. Dauerhaftes Wohnen ist untersagt, gelegentliches Übernachten am Wochenende wird geduldet. Für jeden Neubau und jeden Anbau ist ein Antrag mit Skizze nötig. Ohne Antrag erlaubt sind:

    - ein Gewächshaus bis 8 Quadratmeter,
    - ein Teich bis 4 Quadratmeter,
    - ein Planschbecken, das im Herbst wieder abgebaut wird.

    ## Ruhezeiten

    Die Mittagsruhe dauert von 13 bis 15 Uhr, die Nachtruhe von 22 bis 7 Uhr. An Sonntagen und Feiertagen dürfen Rasenmäher und andere laute Geräte gar nicht laufen. Hunde sind auf den Wegen an der Leine zu führen. Mit dem Auto darf man nur samstags am Vormittag in die Anlage fahren, und auch dann nur zum Ausladen.

    ## Gemeinschaftsarbeit

    Für jede Parzelle sind im Jahr zehn Stunden Gemeinschaftsarbeit zu leisten, etwa an den Wegen, am Spielplatz oder im Vereinshaus. Die Termine hängen ab März im Schaukasten aus. Jede nicht geleistete Stunde wird mit 18 Euro berechnet. Wer älter als 75 Jahre ist, ist von dieser Pflicht befreit. Man darf sich durch ein anderes Mitglied vertreten lassen.

    ## Beiträge

    Der Mitgliedsbeitrag beträgt 65 Euro im Jahr, die Pacht 31 Cent je Quadratmeter. Wasser und Strom werden nach Zähler abgerechnet. Die Rechnung kommt im Januar und ist innerhalb von vier Wochen zu bezahlen. Für jede Mahnung muss man 6 Euro zahlen.

    ## Abfall und Feuer

    Pflanzenreste gehören auf den eigenen Kompost, der mindestens einen Meter von der Grenze entfernt stehen muss. Hausmüll nimmt jeder wieder mit nach Hause. Das Verbrennen von Laub und Zweigen ist das ganze Jahr über verboten. Grillen mit Holzkohle oder Gas ist erlaubt, solange der Rauch niemanden belästigt.

    ## Aufgabe des Gartens

    Die Kündigung ist bis Ende Juni schriftlich zu erklären und wirkt zum Ende des Gartenjahres. Den Wert von Laube und Pflanzen schätzt eine Kommission. Den Nachfolger wählt der Vorstand aus der Warteliste aus.
  protokoll.txt: |
    Kleingartenverein Am Unkenteich, Lerchenrode
    Protokoll der Mitgliederversammlung vom 8. März im Vereinshaus

    Die Vorsitzende eröffnet die Versammlung um 15 Uhr. Anwesend sind 54 stimmberechtigte Mitglieder, die Versammlung ist damit beschlussfähig. Gegen die Tagesordnung und das Protokoll des Vorjahres gibt es keine Einwände.

    TOP 1: Bericht des Vorstands
    Im vergangenen Jahr haben sieben Parzellen den Pächter gewechselt. Auf der Warteliste stehen zurzeit 39 Namen, die Wartezeit liegt bei etwa drei Jahren. Im November wurde in vier Lauben eingebrochen; gestohlen wurden vor allem Werkzeuge. Die Tore sollen deshalb im Winter schon bei Einbruch der Dunkelheit abgeschlossen werden. Das letzte Sommerfest am 17. Juli litt unter dem Regen und brachte kaum etwas ein.

    TOP 2: Kasse
    Der Kassierer berichtet von Einnahmen in Höhe von 27.300 Euro und Ausgaben in Höhe von 24.950 Euro. Die Rücklage ist auf 41.000 Euro gewachsen. Die beiden Prüferinnen haben alle Belege durchgesehen und nichts beanstandet. Der Vorstand wird bei drei Enthaltungen entlastet.

    TOP 3: Wasserleitung
    Die Leitung im Nordteil ist über fünfzig Jahre alt und verliert inzwischen fast ein Fünftel des Wassers. Für die Erneuerung liegen drei Angebote vor. Die Firma Rohrbach Tiefbau verlangt 33.800 Euro, die Firma Erlenhof hat ihr Angebot wieder zurückgezogen. Den Auftrag erhält mit 47 Stimmen die Firma Quellgrund, die 29.500 Euro verlangt. Die Arbeiten beginnen nach der Ernte und dauern ungefähr sechs Wochen. Die Gräben auf den eigenen Parzellen heben die Pächter selbst aus. Eine Umlage ist nicht nötig.

    TOP 4: Vereinshaus
    Das Dach über der Küche ist undicht. Die Firma Firstwerk erneuert im Mai die Dachpappe und die Rinne. Mitglieder können den Saal weiterhin für private Feiern mieten, der Preis steigt aber von 70 auf 85 Euro am Tag. Ein Antrag, im Saal einen Fernseher aufzuhängen, findet keine Mehrheit.

    TOP 5: Termine
    Das Wasser wird am 5. April angestellt; bis dahin müssen alle Zähler eingebaut und alle Hähne geschlossen sein. Die Pflanzenbörse findet am 10. Mai statt. Die Begehung der Gärten durch den Vorstand folgt am 14. Juni. Das Sommerfest wird wegen der Schulferien auf den 23. August gelegt. Am 25. Oktober wird das Wasser wieder abgestellt. Für den Kuchenstand und die Kinderspiele werden noch Helfer gesucht.

    TOP 6: Geräte
    Der Verein hat einen neuen Häcksler gekauft, der ab sofort beim Gerätewart ausgeliehen werden kann. Die Leihgebühr beträgt 5 Euro am Tag. Vor der ersten Benutzung ist eine kurze Einweisung Pflicht. Der alte Vertikutierer lässt sich nicht mehr reparieren und wird nicht ersetzt.

    TOP 7: Verschiedenes
    Mehrere Mitglieder klagen über Ratten in der Nähe des Teichs. Der Vorstand bittet darum, keine gekochten Speisereste auf den Kompost zu werfen. Die Grundschule möchte die freie Parzelle am Eingang als Schulgarten nutzen, was allgemein begrüßt wird. Über die Bedingungen soll der Vorstand mit der Schulleitung sprechen.

    Die Vorsitzende dankt allen für ihr Kommen und schließt die Versammlung um 17.20 Uhr.
  haecksler.md: |
    # Walzenhäcksler Biberzahn 2800: Bedienungsanleitung

    Das Gerät zerkleinert Zweige, Äste und Heckenschnitt aus dem privaten Garten. Für Bauholz, Wurzeln mit Erde und Küchenabfälle ist es nicht geeignet. Lesen Sie diese Anleitung vor dem ersten Gebrauch und geben Sie sie mit dem Gerät weiter.

    ## Sicherheit

    Tragen Sie immer eine Schutzbrille, feste Handschuhe und eng anliegende Kleidung. Personen unter 16 Jahren dürfen das Gerät nicht bedienen. Zuschauer und Tiere müssen mindestens drei Meter Abstand halten. Greifen Sie niemals in den Trichter, auch nicht bei ausgeschaltetem Motor, denn die Walze läuft einige Sekunden nach. Arbeiten Sie nicht im Regen, und lassen Sie das Gerät nicht über Nacht im Freien stehen.

    ## Aufstellen

    Stellen Sie den Häcksler auf ebenen, festen Boden. Schieben Sie die Fangbox ganz ein und verriegeln Sie sie, sonst startet der Motor nicht. Die Box fasst 55 Liter. Ein Verlängerungskabel darf höchstens 25 Meter lang sein und muss vollständig von der Trommel abgerollt werden. Die Steckdose sollte mit 16 Ampere abgesichert sein.

    ## Häckseln

    1. Drücken Sie die grüne Taste und warten Sie, bis die Walze gleichmäßig läuft.
    2. Führen Sie die Äste einzeln und mit dem dicken Ende voran ein.
    3. Lassen Sie los, sobald die Walze das Holz erfasst.
    4. Leeren Sie die Box, bevor sie ganz voll ist.

    Frisches Holz verarbeitet das Gerät bis zu einem Durchmesser von 42 mm. Seitentriebe, die länger als 60 cm sind, sollten Sie vorher abschneiden. Weiches und feuchtes Material wie Laub verstopft leicht den Auswurf. Geben Sie es deshalb nur im Wechsel mit trockenen Zweigen hinein. Die fertigen Stücke sind etwa 15 mm lang und eignen sich gut als Mulch unter Sträuchern.

    ## Störungen

    Wenn die Walze blockiert, schalten Sie aus und halten Sie die gelbe Taste gedrückt. Die Walze dreht sich dann rückwärts und gibt den Ast frei. Bei Überlastung schaltet sich der Motor von selbst ab. Lassen Sie ihn fünf Minuten abkühlen, bevor Sie den Schutzschalter wieder eindrücken. Hängen die Stücke wie eine Kette aneinander, ist der Abstand zur Gegenplatte zu groß. Drehen Sie in diesem Fall bei laufendem Motor den seitlichen Knopf langsam nach rechts, bis feine Späne aus Aluminium herausfallen.

    ## Pflege

    Ziehen Sie vor jeder Reinigung den Stecker. Säubern Sie Trichter und Lüftungsschlitze mit einer Bürste, aber nie mit dem Wasserschlauch. Sprühen Sie die Walze nach der Arbeit mit etwas Pflanzenöl ein, damit sie nicht rostet. Die Gegenplatte nutzt sich ab und muss nach ungefähr 120 Betriebsstunden getauscht werden. Alle anderen Reparaturen gehören in eine Fachwerkstatt.

    ## Technische Daten

    - Leistung: 2800 Watt
    - Gewicht: 27 kg
    - Durchmesser der Räder: 200 mm
    - Drehzahl der Walze: 46 Umdrehungen in der Minute
    - Lautstärke: 91 Dezibel

    Ein ausgedientes Gerät gehört nicht in den Hausmüll. Bringen Sie es zum Wertstoffhof oder geben Sie es beim Händler zurück, der es kostenlos annimmt.
