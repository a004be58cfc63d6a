BEGIN TRANSACTION;
CREATE TABLE _weir_bindings (id integer PRIMARY KEY, capture text NOT NULL, path text NOT NULL, backfill bigint NOT NULL,
    collection text NOT NULL, collection_key text NOT NULL, table_lost integer NOT NULL);
INSERT INTO "_weir_bindings" VALUES(1,'test/released','["digests"]',0,'digests','["/code"]',0);
INSERT INTO "_weir_bindings" VALUES(2,'test/released','["ranges"]',0,'ranges','["/id"]',0);
CREATE TABLE _weir_captures (name text PRIMARY KEY, writer text NOT NULL, committed_at text, status text);
INSERT INTO "_weir_captures" VALUES('test/released','976e40fb-c154-40e9-a146-14138419aab0','2025-01-04T12:56:17.865Z','{"connectorStatus":"Capturing 2 bindings.","bindings":[{"name":"digests","collection":"digests","phase":"idle","calls":0,"caughtUpAt":"2025-01-04T12:56:17.816Z","notices":[],"path":"[\"digests\"]","backfill":0,"totalCalls":0,"failing":false},{"name":"ranges","collection":"ranges","phase":"idle","calls":0,"caughtUpAt":"2025-01-04T12:56:17.816Z","notices":[],"path":"[\"ranges\"]","backfill":0,"totalCalls":0,"failing":false}],"validation":{"digest":"0a9cda26cc7855d159766b9c6d0a0506209a5ff6208c39b06441b26a82445b5c","resourcePaths":[["digests"],["ranges"]]}}');
CREATE TABLE _weir_collections (name text PRIMARY KEY, table_name text NOT NULL, version integer NOT NULL,
    columns text NOT NULL);
INSERT INTO "_weir_collections" VALUES('digests','digests',3,'[{"field":"id","name":"id","kind":"integer"},{"field":"code","name":"code","kind":"text"},{"field":"name","name":"name","kind":"text"}]');
INSERT INTO "_weir_collections" VALUES('ranges','ranges',3,'[{"field":"id","name":"id","kind":"integer"},{"field":"code","name":"code","kind":"text"},{"field":"name","name":"name","kind":"text"}]');
CREATE TABLE _weir_state (capture text NOT NULL, position integer NOT NULL, updates text NOT NULL,
    PRIMARY KEY (capture, position));
INSERT INTO "_weir_state" VALUES('test/released',0,'[{"updated":{"bindingStateV1":{"digests":{"built_from":{},"last_initialized":"2025-01-04T12:56:17.839Z","snapshot":{"last_count":0}}},"ledgers":{"digests":{"key":["/code"],"epoch":1}}},"mergePatch":true},{"updated":{"bindingStateV1":{"ranges":{"inc":{"cursor":0,"first_read":true},"built_from":{},"last_initialized":"2025-01-04T12:56:17.840Z","scanned_at":"2025-01-04T12:56:17.816Z"}},"ledgers":{"ranges":{"key":["/id"],"epoch":1}}},"mergePatch":true},{"updated":{"ledgers":{"digests":{"buckets":{"11":{":code-1":"10flvEsHdcc"},"12":{":code-2":"1Mw4Ujm5ZNE"},"13":{":code-3":"13lvwM38u4l"}}}}},"mergePatch":true},{"updated":{"bindingStateV1":{"ranges":{"inc":{"cursor":1}}},"ledgers":{"ranges":{"ranges":{"0":"1,3"},"recent":{"49":{"1":"10flvEsHdcc"},"50":{"2":"1Mw4Ujm5ZNE"},"51":{"3":"13lvwM38u4l"}}}}},"mergePatch":true},{"updated":{"bindingStateV1":{"digests":{"snapshot":{"updated_at":"2025-01-04T12:56:17.816Z","last_count":3}}}},"mergePatch":true},{"updated":{"bindingStateV1":{"ranges":{"inc":{"first_read":null}}}},"mergePatch":true},{"updated":{"bindingStateV1":{"digests":{"polled_at":"2025-01-04T12:56:17.816Z"}}},"mergePatch":true},{"updated":{"bindingStateV1":{"ranges":{"polled_at":"2025-01-04T12:56:17.816Z"}}},"mergePatch":true}]');
CREATE TABLE _weir_store (format integer NOT NULL);
INSERT INTO "_weir_store" VALUES(1);
CREATE TABLE "digests" (_key TEXT NOT NULL PRIMARY KEY, _binding INTEGER NOT NULL, _doc TEXT NOT NULL, "id" INTEGER, "code" TEXT, "name" TEXT);
INSERT INTO "digests" VALUES('["code-1"]',1,'{"id":1,"code":"code-1","name":"first"}',1,'code-1','first');
INSERT INTO "digests" VALUES('["code-2"]',1,'{"id":2,"code":"code-2","name":"first"}',2,'code-2','first');
INSERT INTO "digests" VALUES('["code-3"]',1,'{"id":3,"code":"code-3","name":"first"}',3,'code-3','first');
CREATE TABLE "ranges" (_key TEXT NOT NULL PRIMARY KEY, _binding INTEGER NOT NULL, _doc TEXT NOT NULL, "id" INTEGER, "code" TEXT, "name" TEXT);
INSERT INTO "ranges" VALUES('[1]',2,'{"id":1,"code":"code-1","name":"first"}',1,'code-1','first');
INSERT INTO "ranges" VALUES('[2]',2,'{"id":2,"code":"code-2","name":"first"}',2,'code-2','first');
INSERT INTO "ranges" VALUES('[3]',2,'{"id":3,"code":"code-3","name":"first"}',3,'code-3','first');
COMMIT;
