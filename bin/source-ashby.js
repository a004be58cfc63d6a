#!/usr/bin/env node
import "../dist/source-ashby.js";
