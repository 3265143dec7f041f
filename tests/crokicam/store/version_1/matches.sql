PRAGMA application_id = 1129467723;
PRAGMA user_version = 1;
PRAGMA journal_mode = WAL;
BEGIN TRANSACTION;
CREATE TABLE events (
        match INTEGER NOT NULL REFERENCES matches,
        seq INTEGER NOT NULL,
        record TEXT NOT NULL,
        PRIMARY KEY (match, seq)
    );
INSERT INTO "events" VALUES(1,1,'{"seq":1,"at":"2026-12-25T07:42:15Z","type":"colours","colours":[{"name":"red","rgb":[190,40,35]},{"name":"black","rgb":[30,30,30]}]}');
INSERT INTO "events" VALUES(1,2,'{"seq":2,"at":"2026-12-25T07:42:15Z","type":"shot","round":1,"id":1,"team":0,"time_s":4.0,"shooter":1,"discs":[{"id":1,"team":0,"points":20,"mm":[0.0,0.0],"moved":true,"found":true}],"ruling":{"twenties":[1],"reason":"A fair shot. A 20."}}');
INSERT INTO "events" VALUES(1,3,'{"seq":3,"at":"2026-12-25T07:42:15Z","type":"replay_round","round":1}');
INSERT INTO "events" VALUES(1,4,'{"seq":4,"at":"2026-12-25T07:42:15Z","type":"shot","round":1,"questions":[{"kind":"close_line","text":"Is this disc clear of the line? Clear, it is worth 15; touching, 10.","choices":[{"label":"Clear: 15","fix":{"type":"correct_disc","disc":2,"points":15}},{"label":"Touching: 10","fix":{"type":"correct_disc","disc":2,"points":10}}],"disc":2,"mm":[0.0,86.2],"margin_mm":0.22}],"picture":"shot-2.jpg","id":2,"team":0,"time_s":8.0,"trails":[{"piece":2,"points":[[8.0,300.0,0.0],[8.4,86.2,0.0]]}],"shooter":2,"discs":[{"id":2,"team":0,"points":15,"mm":[0.0,86.2],"margin_mm":0.22,"other_points":10,"close":true,"moved":true,"found":true}],"ruling":{"reason":"A fair shot."}}');
INSERT INTO "events" VALUES(1,5,'{"seq":5,"at":"2026-12-25T07:42:15Z","type":"answer","round":1,"question":"4-0","choice":1,"fix":{"type":"correct_disc","round":1,"disc":2,"points":10}}');
INSERT INTO "events" VALUES(1,6,'{"seq":6,"at":"2026-12-25T07:42:15Z","type":"shot","round":1,"id":3,"team":1,"time_s":12.0,"shooter":3,"discs":[{"id":3,"team":1,"points":10,"mm":[150.0,0.0],"margin_mm":38.02,"other_points":5,"moved":true,"found":true},{"id":2,"team":0,"points":10,"mm":[0.0,86.2],"touching":"inner"}],"ruling":{"foul":"no_contact","out":[3],"reason":"No opposing disc was touched, so the shot disc is out."}}');
INSERT INTO "events" VALUES(1,7,'{"seq":7,"at":"2026-12-25T07:42:15Z","type":"position","round":1,"discs":[{"id":2,"team":0,"points":10,"mm":[0.0,86.2],"touching":"inner"},{"id":3,"team":1,"points":10,"mm":[150.0,0.0],"margin_mm":38.02,"other_points":5,"found":true}]}');
INSERT INTO "events" VALUES(1,8,'{"seq":8,"at":"2026-12-25T07:42:15Z","key":"tap","type":"correct_disc","round":1,"disc":3,"points":5}');
INSERT INTO "events" VALUES(1,9,'{"seq":9,"at":"2026-12-25T07:42:15Z","type":"shot","round":1,"id":4,"team":0,"discs":[{"id":2,"team":0,"points":10,"mm":[0.0,86.2],"touching":"inner"},{"id":3,"team":1,"points":5,"mm":[150.0,0.0]}],"twenties":[1,0],"ruling":{"reason":"A fair shot."}}');
INSERT INTO "events" VALUES(1,10,'{"seq":10,"at":"2026-12-25T07:42:15Z","type":"correct_shot","round":1,"shot":4,"foul":"other"}');
INSERT INTO "events" VALUES(1,11,'{"seq":11,"at":"2026-12-25T07:42:15Z","type":"undo","event":10}');
INSERT INTO "events" VALUES(1,12,'{"seq":12,"at":"2026-12-25T07:42:15Z","type":"add_disc","round":1,"team":1,"points":15,"id":4}');
INSERT INTO "events" VALUES(1,13,'{"seq":13,"at":"2026-12-25T07:42:15Z","type":"end_round","round":1}');
INSERT INTO "events" VALUES(1,14,'{"seq":14,"at":"2026-12-25T07:42:15Z","type":"shot","round":2,"id":5,"team":1,"ruling":{"reason":"A fair shot."}}');
INSERT INTO "events" VALUES(1,15,'{"seq":15,"at":"2026-12-25T07:42:15Z","type":"remove_shot","round":2,"shot":5}');
INSERT INTO "events" VALUES(1,16,'{"seq":16,"at":"2026-12-25T07:42:15Z","type":"totals","round":2,"points":[35,40],"starter":1,"twenties":[1,0]}');
INSERT INTO "events" VALUES(1,17,'{"seq":17,"at":"2026-12-25T07:42:15Z","type":"names","board":"Hall"}');
INSERT INTO "events" VALUES(1,18,'{"seq":18,"at":"2026-12-25T07:42:15Z","type":"pause","paused":true}');
INSERT INTO "events" VALUES(1,19,'{"seq":19,"at":"2026-12-25T07:42:15Z","type":"warning","kind":"light","message":"The light dimmed."}');
INSERT INTO "events" VALUES(1,20,'{"seq":20,"at":"2026-12-25T07:42:15Z","type":"end_match","reason":"time_up"}');
INSERT INTO "events" VALUES(2,1,'{"seq":1,"at":"2026-12-25T07:42:15Z","type":"sides","round":1,"white":1}');
INSERT INTO "events" VALUES(2,2,'{"seq":2,"at":"2026-12-25T07:42:15Z","type":"stroke","round":1,"id":1,"team":0,"time_s":2.3,"pocketed":["striker"],"coins":[{"kind":"queen","mm":[0.0,0.0]}],"ruling":{"foul":"striker_pocketed","colour":"black","reason":"Foul: the striker fell. A coin is owed until this side has one down. The turn ends."}}');
INSERT INTO "events" VALUES(2,3,'{"seq":3,"at":"2026-12-25T07:42:15Z","type":"stroke","round":1,"id":2,"team":1,"time_s":6.0,"off_board":["black"],"ruling":{"foul":"off_board","colour":"white","reason":"Foul: a piece left the board. What left the board goes back in the centre. A coin is owed until this side has one down. The turn ends."}}');
INSERT INTO "events" VALUES(2,4,'{"seq":4,"at":"2026-12-25T07:42:15Z","type":"correct_stroke","round":1,"shot":2,"pocketed":["white"],"off_board":[]}');
INSERT INTO "events" VALUES(2,5,'{"seq":5,"at":"2026-12-25T07:42:15Z","type":"position","round":1,"coins":[{"kind":"white","mm":[0.0,0.0]},{"kind":"black","mm":[40.0,0.0]},{"kind":"black","mm":[80.0,0.0]},{"kind":"queen","mm":[120.0,0.0]}]}');
INSERT INTO "events" VALUES(2,6,'{"seq":6,"at":"2026-12-25T07:42:15Z","type":"stroke","round":1,"id":3,"team":1,"time_s":9.0,"pocketed":["queen","white"],"ruling":{"returned":["black"],"colour":"white","reason":"A white coin fell. The queen is covered. 1 black penalty coin comes back. The last coin is down, and the shooter''s side wins the board by 8."}}');
INSERT INTO "events" VALUES(2,7,'{"seq":7,"at":"2026-12-25T07:42:15Z","type":"totals","round":2,"points":[0,1]}');
INSERT INTO "events" VALUES(2,8,'{"seq":8,"at":"2026-12-25T07:42:15Z","type":"undo","event":7}');
CREATE TABLE matches (
        number INTEGER PRIMARY KEY,
        id TEXT NOT NULL UNIQUE,
        started TEXT NOT NULL,
        live INTEGER NOT NULL,
        header TEXT NOT NULL
    );
INSERT INTO "matches" VALUES(1,'11111111-0000-4000-8000-000000000000','2026-03-01T14:00:00Z',1,'{"version":1,"id":"11111111-0000-4000-8000-000000000000","game":"crokinole","rules":{"preset":"tournament","players":2,"best_of":1,"discs_singles":2,"discs_doubles":6,"combinations":true,"play_to_centre":true,"damage_waives_fouls":true,"scoring":"round_points","target":0,"rounds":4,"extra_rounds":false,"stop_when_decided":false,"edge_inset_mm":1.5},"started":"2026-03-01T14:00:00Z","players":[["Équipe 1"],["选手"]],"board":"table-3","practice":false,"play_on":false}');
INSERT INTO "matches" VALUES(2,'22222222-0000-4000-8000-000000000000','2026-03-02T14:00:00Z',1,'{"version":1,"id":"22222222-0000-4000-8000-000000000000","game":"carrom","rules":{"preset":"casual","players":2,"best_of":1,"colours":"first_coin","keep_colours":false,"queen_cover":"at_once","striker_returns_stroke":false,"opponent_coin_is_foul":true,"off_board_is_foul":true,"touch_returns_stroke":false,"own_last_coin_loses":false,"opponent_last_coin_loses":false,"queen_bonus":5,"queen_bonus_below":24,"target":29,"boards":0},"started":"2026-03-02T14:00:00Z","players":[["Équipe 1"],["选手"]],"board":"table-3","practice":false,"play_on":false}');
CREATE INDEX matches_by_start ON matches (started);
CREATE INDEX matches_by_live ON matches (live);
COMMIT;
