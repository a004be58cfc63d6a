#!/usr/bin/env node
import "../dist/source-smoke-test.js";
